"""Pydantic's errors, put in the investor's words."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tool.book.faults import Fault, Keys
from tool.book.models.fields import describe
from tool.core.names import did_you_mean, quoted

_EXPECTED = {
    "string_type": "text",
    "list_type": "a list, such as [A, B]",
    "tuple_type": "a list, such as [A, B]",
    "dict_type": "keys and values",
    "model_type": "keys and values",
    "model_attributes_type": "keys and values",
}


def schema_faults(path: str, model: type[BaseModel], error: ValidationError) -> list[Fault]:
    located = [(detail, *_follow(model, detail["loc"])) for detail in error.errors(include_url=False)]
    # A misspelt key is one fault, not an unknown key and a missing one.
    meant = {
        (keys[:-1], did_you_mean(str(keys[-1]), known))
        for detail, keys, known in located
        if detail["type"] == "extra_forbidden"
    }
    return [
        _fault(path, detail, keys, known)
        for detail, keys, known in located
        if detail["type"] != "missing" or (keys[:-1], did_you_mean(str(keys[-1]), known)) not in meant
    ]


def _fault(path: str, detail: ErrorDetails, keys: Keys, known: list[str]) -> Fault:
    kind, context, given = detail["type"], detail.get("ctx", {}), detail["input"]
    name = keys[-1] if keys and isinstance(keys[-1], str) else ""
    if kind == "extra_forbidden":
        hint = did_you_mean(name, known) or f"; the keys here are {', '.join(known)}"
        return Fault(path, f"{quoted(name)} is not a known key{hint}", keys, "unknown-key", on_key=True)
    if kind == "missing":
        return Fault(path, f"'{name}' is required", keys, "missing-key")
    if kind == "union_tag_not_found":
        typo = next((key for key in given if did_you_mean(key, ["type"])), None)
        if typo:
            message = f"{quoted(typo)} is not a known key; did you mean 'type'?"
            return Fault(path, message, (*keys, typo), "unknown-key", on_key=True)
        return Fault(path, "'type' is required", keys, "missing-key")
    if kind == "union_tag_invalid":
        name, keys, message = "type", (*keys, "type"), _not_one_of(given["type"], context["expected_tags"])
    elif kind == "literal_error":
        message = _not_one_of(given, context["expected"])
    elif kind in _EXPECTED:
        message = f"expected {_EXPECTED[kind]}, not {describe(given)}"
        if kind == "string_type" and isinstance(given, dict | list):
            message += "; text that holds a colon or starts with a bracket needs quotes"
        elif kind == "model_type" and isinstance(given, str) and len(keys) == 2 and keys[0] == "scores":
            message += f"; write `score: {given[:10]}` and `why:` on indented lines below"
    else:
        message = str(context.get("error", detail["msg"]))
    choices = context.get("expected_tags") or context.get("expected") or ""
    word = given["type"] if kind == "union_tag_invalid" else given
    if isinstance(word, str) and word != word.lower() and f"'{word.lower()}'" in choices:
        return Fault(path, f"{name}: {message}", keys, "invalid-value", words=(word, 0), fix=word.lower())
    on_key = detail["loc"][-1:] == ("[key]",)
    return Fault(
        path, f"{name}: {message}" if name and not on_key else message, keys, "invalid-value", on_key=on_key
    )


def _not_one_of(given: object, expected: str) -> str:
    choices = re.findall(r"'([^']*)'", expected)
    hint = did_you_mean(given, choices) if isinstance(given, str) else ""
    listed = "the choices" if hint and len(choices) > 8 else ", ".join(choices)
    return f"{describe(given)} is not one of {listed}{hint}"


def _follow(model: type[BaseModel], location: Keys) -> tuple[Keys, list[str]]:
    """The path as it is in the file, and the keys allowed beside its last step."""
    keys: list[str | int] = []
    known: list[str] = []
    # A file that is one mapping of names to entries has no key for it.
    at_entry = "root" in model.model_fields
    candidates = list(_models_in(model.model_fields["root"].annotation)) if at_entry else [model]
    for step in location:
        if step == "[key]":
            continue
        if at_entry:
            at_entry = False
        elif len(candidates) > 1:
            # Pydantic adds the row's `type` to the path, though the file has no such level.
            candidates = [
                each for each in candidates if step in get_args(each.model_fields["type"].annotation)
            ]
            continue
        elif candidates:
            fields = candidates[0].model_fields
            known = list(fields)
            annotation = fields[str(step)].annotation if step in fields else None
            candidates = list(_models_in(annotation))
            at_entry = getattr(annotation, "__origin__", None) in (list, tuple, dict)
        keys.append(step)
    return tuple(keys), known


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
