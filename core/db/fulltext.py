"""A ranked full-text index beside a model's table: PostgreSQL's own, or SQLite's FTS5.

Its owner folds text into words, so that both databases agree, and leaves no quote or backslash in a word. Words are
then always quoted, and so are never operators.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

from django.db import connection
from django.db.models import QuerySet

Rows = TypeVar("Rows", bound=QuerySet[Any])


class Part(NamedTuple):
    """A part of each record's text, and what a word found there counts."""

    column: str  # in FTS5
    weight: float  # in FTS5
    grade: str  # in PostgreSQL, from A down to D


class _Sql(NamedTuple):
    text: str
    params: list[str]


@dataclass(frozen=True)
class SearchIndex:
    table: str
    key: str  # PostgreSQL's column for the record's id; in FTS5 that is the rowid
    language: str  # PostgreSQL's text search configuration
    parts: Sequence[Part]

    def store(self, rows: Sequence[Sequence[Any]]) -> None:
        """Each row is a record's id, and then its text for each part."""
        names = ", ".join(part.column for part in self.parts)
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                places = ", %s" * len(self.parts)
                cursor.executemany(f"REPLACE INTO {self.table} (rowid, {names}) VALUES (%s{places})", rows)
            elif rows:
                graded = (f"setweight(to_tsvector('{self.language}', {at.column}), '{at.grade}')" for at in self.parts)
                cursor.execute(
                    f"INSERT INTO {self.table} ({self.key}, document) SELECT id, {' || '.join(graded)} "
                    f"FROM unnest(%s::bigint[]{', %s::text[]' * len(self.parts)}) AS given (id, {names}) "
                    f"ON CONFLICT ({self.key}) DO UPDATE SET document = excluded.document",
                    [list(column) for column in zip(*rows, strict=True)],
                )

    def forget(self, ids: Sequence[int]) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {self.table} WHERE {self._id} IN ({', '.join(['%s'] * len(ids))})", ids)

    def ranked(
        self, among: Rows, ways: Sequence[Sequence[str]], ties: Sequence[str], phrase: Sequence[str] = ()
    ) -> Rows:
        """Those that hold all the words of any one way, best first, and then in the order of `ties`.

        Those whose first part has the words of `phrase` in a row come before all others.
        """
        record = f"{among.model._meta.db_table}.id"
        match, rank = self._match_and_rank(ways)
        keys = ({"has_phrase": self._has_phrase(record, phrase)} if phrase else {}) | {"rank": rank}
        found = among.extra(
            select={name: key.text for name, key in keys.items()},
            select_params=[param for key in keys.values() for param in key.params],
            tables=[self.table],
            where=[f"{self.table}.{self._id} = {record}", match.text],
            params=match.params,
        )
        return cast(Rows, found.order_by(*(f"-{name}" for name in keys), *ties))

    def _match_and_rank(self, ways: Sequence[Sequence[str]]) -> tuple[_Sql, _Sql]:
        if connection.vendor == "sqlite":
            asked = " OR ".join("(" + " AND ".join(f'"{word}"' for word in way) + ")" for way in ways)
            weights = ", ".join(str(part.weight) for part in self.parts)
            return _Sql(f"{self.table} MATCH %s", [asked]), _Sql(f"-bm25({self.table}, {weights})", [])
        asked = " | ".join("(" + " & ".join(f"'{word}'" for word in way) + ")" for way in ways)
        document = f"{self.table}.document"
        return _Sql(f"{document} @@ {self._query}", [asked]), _Sql(f"ts_rank({document}, {self._query})", [asked])

    def _has_phrase(self, record: str, words: Sequence[str]) -> _Sql:
        first = self.parts[0]
        if connection.vendor == "sqlite":
            matching_rows = f"SELECT rowid FROM {self.table} WHERE {self.table} MATCH %s"
            return _Sql(f"{record} IN ({matching_rows})", [f'{first.column}:"{" ".join(words)}"'])
        in_a_row = " <-> ".join(f"'{word}':{first.grade}" for word in words)
        return _Sql(f"{self.table}.document @@ {self._query}", [in_a_row])

    @property
    def _id(self) -> str:
        return "rowid" if connection.vendor == "sqlite" else self.key

    @property
    def _query(self) -> str:
        return f"to_tsquery('{self.language}', %s)"


def ids_of(found: QuerySet[Any], limit: int) -> list[int]:
    """The first ids of a search. Every match is sorted, so it pays to read the rows themselves afterwards."""
    return [row[0] for row in found.values_list("pk", *found.query.extra_select)[:limit]]
