"""Query parameters, as serializers whose fields keep the records' rules."""

import re
from collections.abc import Sequence, Set
from functools import cache
from typing import Any

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from core.records import fields

MAX_LIMIT = 100
MAX_REPEATS = 500


class _Ruled(serializers.Field[Any, Any, Any, Any]):
    def __init__(self, rule: fields.Rule, help_text: str, **options: Any) -> None:
        self.rule = rule
        if not options.get("required"):
            options.setdefault("default", None)
        errors = {"required": "is required"}
        super().__init__(help_text=help_text, error_messages=errors, **options)

    def to_internal_value(self, data: Any) -> Any:
        try:
            return self.rule(data)
        except fields.Invalid as cause:
            raise serializers.ValidationError(str(cause)) from None


class Text(_Ruled, serializers.CharField):
    def __init__(self, rule: fields.Rule, help_text: str, **options: Any) -> None:
        super().__init__(rule, help_text, allow_blank=not options.get("required"), **options)


class Number(_Ruled, serializers.FloatField): ...


class Integer(_Ruled, serializers.IntegerField): ...


class Flag(_Ruled, serializers.BooleanField): ...


class Choice(_Ruled, serializers.ChoiceField): ...


def repeated(rule: fields.Rule, help_text: str, most: int | None = None) -> serializers.ListField:
    child = Text(rule, "")
    errors = {"max_length": "may be given {max_length} times at most"}
    return serializers.ListField(child=child, default=list, help_text=help_text, max_length=most, error_messages=errors)


def repeated_choice(options: Sequence[str], help_text: str) -> serializers.ListField:
    child = Choice(fields.choice(options), "", choices=options)
    return serializers.ListField(child=child, default=list, help_text=help_text)


def _limit(text: str) -> int:
    if re.fullmatch("[0-9]{1,18}", text) and 1 <= int(text) <= MAX_LIMIT:
        return int(text)
    raise fields.Invalid(f"must be a whole number from 1 to {MAX_LIMIT}, not {fields.quoted(text)}")


def limit_field(default: int) -> Integer:
    return Integer(_limit, "How many results.", default=default, min_value=1, max_value=MAX_LIMIT)


def model_field(*models: str, help_text: str = "") -> Choice:
    help_text = help_text or "The model to ask, if not the default one."
    return Choice(fields.choice(models), help_text, choices=models)


class Params(serializers.Serializer[Any]):
    @classmethod
    def names(cls) -> Set[str]:
        return _shared(cls).fields.keys()

    @classmethod
    def read(cls, query: QueryDict) -> dict[str, Any]:
        """The clean values. A blank one counts as absent, and a bad one gets a 400."""
        serializer, given = _shared(cls), {}
        for name in query.keys() & cls.names():
            values = [value for value in query.getlist(name) if value.strip()]
            repeats = isinstance(serializer.fields[name], serializers.ListField)
            if len(values) > (MAX_REPEATS if repeats else 1):
                most = f"{MAX_REPEATS} times" if repeats else "once"
                raise ParseError(f"{name} may be given {most} at most.")
            if values:
                given[name] = values if repeats else values[0]
        try:
            return dict(serializer.to_internal_value(given))
        except serializers.ValidationError as error:
            errors: Any = error.detail
            name, causes = next(iter(errors.items()))
            if isinstance(causes, dict):  # by the position of the repeat
                causes = next(iter(causes.values()))
            raise ParseError(f"{name} {causes[0]}.") from None


@cache
def _shared(params: type[Params]) -> Params:
    """A new serializer copies all of its fields, which costs more than checking them."""
    return params()


class PageParams(Params):
    limit = limit_field(20)
    offset = Integer(fields.count, "How many results to skip.", default=0, min_value=0)


class SearchParams(PageParams):
    q = Text(fields.line(fields.MAX_QUERY), "Words to search for.", default="")


class WriteParams(Params):
    skip_invalid = Flag(fields.flag, "Store the valid records and report the others.", default=False)
