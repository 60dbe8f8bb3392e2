"""Pieces of the OpenAPI schema, as plain JSON Schema."""

from typing import Any

from core.records.batch import RecordKind

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
COUNT: Schema = {"type": "integer"}
NAMES: Schema = {"type": "array", "items": TEXT}
_SHAPES: dict[str, Schema] = {
    "text": TEXT,
    "list": NAMES,
    "number": NUMBER,
    "count": COUNT,
    "time": {"type": "string", "format": "date-time"},
    "flag": {"type": "boolean"},
    "json": {"type": "object"},
}


def nullable(schema: Schema) -> Schema:
    return schema | {"nullable": True}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def object_of(**properties: Schema) -> Schema:
    """An object that has all of these properties."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def record(kind: RecordKind, **extra: Schema) -> Schema:
    properties = {
        name: _SHAPES[field.shape] if field.required else nullable(_SHAPES[field.shape])
        for name, field in kind.fields.items()
    }
    return {"type": "object", "properties": properties | extra}


NAME_COUNTS = object_of(results=array(object_of(name=TEXT, count=COUNT)))
PROBLEMS = array(object_of(index=COUNT, field=TEXT, message=TEXT))
TALLY = object_of(created=COUNT, updated=COUNT, unchanged=COUNT, dropped=COUNT, errors=PROBLEMS)
TALLY["properties"] |= {"opted_out": COUNT, "erased_authors": COUNT, "ignored": NAMES, "warnings": PROBLEMS}
ERROR: Schema = {"type": "object", "properties": {"detail": TEXT, "errors": PROBLEMS}, "required": ["detail"]}


def replies(success: Schema | None, *error_statuses: int) -> dict[int, Schema | None]:
    """`extend_schema`'s `responses`: 200 (or 204 for None), and the errors."""
    return {200 if success else 204: success} | dict.fromkeys((400, 401, *error_statuses), ERROR)
