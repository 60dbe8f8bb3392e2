"""Query parameters, declared once for both checking and the API's schema."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ParseError

from core.records import fields

MAX_LIMIT = 100
MAX_REPEATS = 500


class Param(NamedTuple):
    rule: fields.Rule
    meaning: str
    default: Any = None
    many: bool = False
    required: bool = False
    schema: Mapping[str, Any] = {"type": "string"}


def limit_param(default: int) -> Param:
    def rule(value: str) -> int:
        if not (value.isascii() and value.isdigit() and len(value) < 4 and 1 <= int(value) <= MAX_LIMIT):
            raise fields.Invalid(f"must be a whole number from 1 to {MAX_LIMIT}, not {fields.shown(value)}")
        return int(value)

    schema = {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": default}
    return Param(rule, "How many results.", default, schema=schema)


def model_param(models: Sequence[str]) -> Param:
    schema = {"type": "string", "enum": list(models)}
    return Param(fields.choice(models), "The model to ask, if not the default one.", schema=schema)


def flag_param(meaning: str, *, default: bool) -> Param:
    return Param(fields.flag, meaning, default, schema={"type": "boolean", "default": default})


def read_params(query: QueryDict, params: Mapping[str, Param]) -> dict[str, Any]:
    """Each declared parameter's clean value; a list where it may repeat. A bad one is refused with a 400."""
    values = {}
    for name, param in params.items():
        given = [value for value in query.getlist(name) if value.strip()]
        try:
            if param.required and not given:
                raise fields.Invalid("is required")
            if len(given) > (MAX_REPEATS if param.many else 1):
                raise fields.Invalid(f"may be given {f'{MAX_REPEATS:,} times' if param.many else 'once'} at most")
            cleaned = [param.rule(value) for value in given]
        except fields.Invalid as cause:
            raise ParseError(f"{name} {cause}.") from None
        values[name] = cleaned if param.many else next(iter(cleaned), param.default)
    return values


def documented(params: Mapping[str, Param]) -> list[OpenApiParameter]:
    """The parameters as `extend_schema` takes them."""
    return [
        OpenApiParameter(
            name,
            {"type": "array", "items": dict(param.schema)} if param.many else dict(param.schema),
            required=param.required,
            description=param.meaning,
        )
        for name, param in params.items()
    ]
