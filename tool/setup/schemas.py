"""JSON Schemas, read off the models. Pydantic's own would describe the converted values, not what is typed."""

from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, RootModel

from tool.book.models.fields import Parsed
from tool.setup.schema_help import help_for
from tool.setup.schema_values import FORMS, TEXT, Schema

# The newest draft that every release of yaml-language-server reads.
DRAFT = "http://json-schema.org/draft-07/schema#"


def file_schema(model: type[BaseModel]) -> Schema:
    schema = _schema(model)
    return schema if "required" in schema else _or_blank(schema)


def _schema(annotation: Any, marks: Sequence[object] = ()) -> Schema:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if parsed := next((mark for mark in marks if isinstance(mark, Parsed)), None):
        return FORMS.get(parsed.parse, TEXT)
    if origin is Annotated:
        return _schema(arguments[0], arguments[1:])
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, UnionType):
        return _union([each for each in arguments if each is not NoneType], marks)
    if origin in (list, tuple):
        return {"type": ["array"], "items": _schema(arguments[0])}
    if origin is dict:
        keys, values = map(_schema, arguments)
        return {"type": ["object"], "propertyNames": keys, "additionalProperties": _or_blank(values)}
    if annotation is str:
        return TEXT
    if issubclass(annotation, RootModel):
        return _schema(annotation.model_fields["root"].annotation)
    return _mapping(annotation)


def _mapping(model: type[BaseModel]) -> Schema:
    properties, required = {}, []
    for name, field in model.model_fields.items():
        key, value = field.alias or name, _schema(field.annotation, field.metadata)
        if field.is_required():
            required.append(key)
        else:
            value = _or_blank(value)
        properties[key] = {"description": help_for(model, key), **value}
    schema = {"type": ["object"], "properties": properties, "additionalProperties": False}
    return schema | {"required": required} if required else schema


def _union(choices: list[Any], marks: Sequence[object]) -> Schema:
    schemas = [_schema(choice) for choice in choices]
    tag = next(filter(None, (getattr(mark, "discriminator", None) for mark in marks)), None)
    if not tag:
        return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}
    # With if and then, a fault is reported against the row's own type, and not once for every other.
    tags = [schema["properties"][tag]["enum"] for schema in schemas]
    shared = {
        key: value
        for key, value in schemas[0]["properties"].items()
        if all(schema["properties"].get(key) == value for schema in schemas)
    }
    chooser = {
        "description": help_for(choices[0].__base__, tag),
        "enum": [one for some in tags for one in some],
    }
    return {
        "type": ["object"],
        "properties": shared | {tag: chooser},
        "required": [tag],
        "allOf": [
            {"if": {"properties": {tag: {"enum": some}}, "required": [tag]}, "then": schema}
            for some, schema in zip(tags, schemas, strict=True)
        ],
    }


def _or_blank(schema: Schema) -> Schema:
    """A key left blank takes its default."""
    for keyword, blank in (("enum", None), ("type", "null"), ("anyOf", {"type": "null"})):
        if keyword in schema:
            return schema | {keyword: [*schema[keyword], blank]}
    return schema
