"""The jobs that a person says they want: the fields of a profile, their rules and their columns."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import orjson
from django.conf import settings

from accounts.models import User
from core.db import sql
from core.records import fields
from core.records.batch import FieldSpec, Record
from core.records.periods import period
from core.work import Level, Workplace

MAX_TITLES = 10
MAX_HIDDEN_COMPANIES = 500
MAX_RADIUS_KM = 20_000
_MAX_COMPANY = 500


def _workplaces(value: Any) -> list[str]:
    one = fields.choice(Workplace.values)
    return list(dict.fromkeys(map(one, fields.names(50)(value))))


def _radius(value: Any) -> float:
    radius = fields.amount(value)
    if radius > MAX_RADIUS_KM:
        raise fields.Invalid(f"must be at most {MAX_RADIUS_KM:,}, not {fields.quoted(value)}")
    return radius


FIELDS = {
    "titles": FieldSpec(fields.names(MAX_TITLES), "list", lenient=True),
    "level": FieldSpec(fields.choice(Level.values), empty="", lenient=True),
    "salary_min": FieldSpec(fields.amount, "number", lenient=True),
    "salary_period": FieldSpec(period, empty="", lenient=True),
    "location": FieldSpec(fields.names(50), "list"),
    "radius_km": FieldSpec(_radius, "number", lenient=True),
    "employment_type": FieldSpec(fields.names(50), "list"),
    "workplace": FieldSpec(_workplaces, "list", lenient=True),
    "hidden_companies": FieldSpec(fields.names(MAX_HIDDEN_COMPANIES, _MAX_COMPANY), "list", lenient=True),
}
_RENAMED = {"location": "locations", "employment_type": "employment_types", "workplace": "workplaces"}
COLUMNS = {name: _RENAMED.get(name, name) for name in FIELDS}
_IS_LIST = [spec.shape == "list" for spec in FIELDS.values()]


class StatedPreferences(NamedTuple):
    """In the order of `FIELDS`. Lists are tuples, so that it can be a cache's key."""

    titles: tuple[str, ...] = ()
    level: str = ""
    salary_min: float | None = None
    salary_period: str = ""
    location: tuple[str, ...] = ()
    radius_km: float | None = None
    employment_type: tuple[str, ...] = ()
    workplace: tuple[str, ...] = ()
    hidden_companies: tuple[str, ...] = ()

    @classmethod
    def of(cls, user: User) -> Self:
        return cls.from_columns({column: getattr(user, column) for column in COLUMNS.values()})

    @classmethod
    def from_columns(cls, row: Mapping[str, Any]) -> Self:
        return cls.from_record({name: row[column] for name, column in COLUMNS.items()})

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in record.items()
        }
        return cls(**values)

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        """From the values of `selected_columns`."""
        cells = zip(row, _IS_LIST, strict=True)
        return cls._make(tuple(orjson.loads(cell)) if is_list else cell for cell, is_list in cells)

    def as_record(self) -> Record:
        values = self._asdict().items()
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values}


def selected_columns() -> str:
    columns = zip(COLUMNS.values(), _IS_LIST, strict=True)
    return ", ".join(sql.document(column) if is_list else column for column, is_list in columns)


def with_period(values: Record) -> Record:
    """Pay that is given without its period is in the site's, even if that changes later."""
    if not values.get("salary_min") or values.get("salary_period"):
        return values
    return values | {"salary_period": settings.KINDRED_SALARY_PERIOD}
