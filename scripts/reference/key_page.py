"""The keys of every file that a user writes, from the schemas and the models' defaults."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, get_args, get_origin

from pydantic import BaseModel, RootModel
from pydantic.fields import FieldInfo

from scripts.reference.markdown import code_list, page, table
from tool.book.models.account import Account, Row
from tool.setup.editors import KINDS
from tool.setup.schema_values import Schema
from tool.setup.schemas import file_schema

HEADS = ["Key", "Takes", "Default", "Is"]


def key_page() -> str:
    parts = ["A part in angle brackets is a name of your choice, and `[]` marks the items of a list."]
    for kind, (path, model) in KINDS.items():
        rows = [row for prefix, inner in models_in(model) for row in key_rows(inner, prefix)]
        parts += [f"## {kind.capitalize()}", f"`{path}`", table(HEADS, rows)]
        if model is Account:
            parts += transaction_parts()
    return page("Keys", parts)


def transaction_parts() -> Iterator[str]:
    shared = list(key_rows(Row))
    yield from ["### Every transaction", table(HEADS, shared)]
    for _, model in models_in(Account.model_fields["transactions"].annotation):
        types = get_args(model.model_fields["type"].annotation)
        own = [row for row in key_rows(model) if row not in shared and row[0] != "`type`"]
        yield from [f"### {code_list(types)}", table(HEADS, own)]


def models_in(annotation: Any, prefix: str = "") -> Iterator[tuple[str, type[BaseModel]]]:
    """The outermost models of a type, each with the path that leads to it."""
    origin = get_origin(annotation)
    if origin is dict:
        yield from models_in(get_args(annotation)[1], f"{prefix}.<name>")
    elif origin:
        for each in get_args(annotation):
            yield from models_in(each, f"{prefix}[]" if origin in (list, tuple) else prefix)
    elif isinstance(annotation, type) and issubclass(annotation, RootModel):
        yield from models_in(annotation.model_fields["root"].annotation, prefix)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield prefix, annotation


def key_rows(model: type[BaseModel], prefix: str = "") -> Iterator[list[str]]:
    schemas = file_schema(model)["properties"]
    for name, field in model.model_fields.items():
        key = field.alias or name
        path = f"{prefix}.{key}".lstrip(".")
        yield [
            f"`{path}`",
            takes(schemas[key]),
            default(field),
            schemas[key]["description"].replace("<", "&lt;"),
        ]
        for inner_path, inner in models_in(field.annotation, path):
            # Transactions have a section for each type.
            if not issubclass(inner, Row):
                yield from key_rows(inner, inner_path)


def takes(schema: Schema) -> str:
    if "enum" in schema:
        return code_list(filter(None, schema["enum"]))
    if "anyOf" in schema:
        return ", or ".join(takes(each) for each in schema["anyOf"] if each != {"type": "null"})
    if "patternErrorMessage" in schema:
        return schema["patternErrorMessage"].removeprefix("Expected ").removesuffix(".")
    if "items" in schema:
        return "a list"
    if choices := (schema.get("additionalProperties") or {}).get("enum"):
        return f"names, each with one of {code_list(filter(None, choices))}"
    return "keys" if "object" in schema["type"] else "text"


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default and isinstance(field.default, str | int | Decimal):
        return f"`{field.default}`"
    return ""
