"""Ids such as 12.0, which pandas writes for whole numbers in a column that has a blank."""

import re
from collections.abc import Iterator, Sequence

from accounts.users import known_users
from core.records import fields
from core.records.batch import Record
from ingest.kinds import Kind
from ingest.options import Refusal

_DECIMAL = re.compile(r"\d+\.0")


def check_decimal_ids(records: Sequence[Record], kind: Kind) -> Iterator[str]:
    """A note for each column of such ids. Raises `Refusal` if one would be the double of a known id."""
    for name, field in kind.records.fields.items():
        if field.rule is not fields.identifier:
            continue
        ids = [ref for record in records if isinstance(ref := record.get(name), str) and ref]
        if not ids or not all(map(_DECIMAL.fullmatch, ids)):
            continue
        known = _known([*ids, *map(_whole, ids)], name, kind)
        for ref in ids:
            if _whole(ref) in known and ref not in known:
                raise Refusal(
                    f"{name} holds ids such as {ref}, which is another id than the {_whole(ref)} that was sent before. "
                    "Export the column as text or as whole numbers."
                )
        yield (
            f"{name} holds ids such as {ids[0]}, which is another id than {_whole(ids[0])}. "
            "If that is not meant, export the column as text."
        )


def _known(ids: Sequence[str], field: str, kind: Kind) -> set[str]:
    if field == kind.user_field:
        return known_users(ids)
    return kind.records.stored_among(ids) if field == "id" and kind.records.stored_among else set()


def _whole(ref: str) -> str:
    return ref.removesuffix(".0")
