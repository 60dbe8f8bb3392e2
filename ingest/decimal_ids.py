"""Ids such as 12.0, which pandas writes in a column of integers that has a blank."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from accounts.users import known_users
from core.records import fields
from core.records.batch import Record
from ingest.errors import IngestError
from ingest.importers import Importer

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?([eE]\+[0-9]{1,2})?")
_DECIMAL = re.compile(r"\d+\.0")


def check_decimal_ids(records: Sequence[Record], importer: Importer) -> Iterator[str]:
    """A note for each column of such ids. Raises if one would double a known id."""
    for name, spec in importer.kind.fields.items():
        if spec.rule is not fields.identifier:
            continue
        values = (record.get(name) for record in records)
        ids = [ref for ref in values if isinstance(ref, str) and ref]
        if not ids or not all(map(_DECIMAL.fullmatch, ids)):
            continue
        integers = {ref: ref.removesuffix(".0") for ref in ids}
        known = _known([*ids, *integers.values()], name, importer)
        doubles = [ref for ref in ids if integers[ref] in known and ref not in known]
        # An upload keeps these words, which must not name a user who is later erased.
        example = "N" if name == importer.user_field else integers[(doubles or ids)[0]]
        note = f"{name} holds ids such as {example}.0, which is another id than"
        if doubles:
            advice = "Export the column as text or as whole numbers."
            raise IngestError(f"{note} the {example} that was sent before. {advice}")
        yield f"{note} {example}. If that is not meant, export the column as text."


def check_respelt_ids(missing: Sequence[str], new: Iterable[str]) -> None:
    """Raises if most of what a full feed lacks is in it under the same number, as `7` for `007` or `7.0`."""
    by_value = {Decimal(ref): ref for ref in new if _NUMBER.fullmatch(ref)}
    respelt = [ref for ref in missing if _NUMBER.fullmatch(ref) and Decimal(ref) in by_value]
    if 2 * len(respelt) > len(missing):
        raise IngestError(
            f"Its ids are written in another way than before, as {by_value[Decimal(respelt[0])]} for {respelt[0]}, "
            f"so {len(respelt):,} records would go and be made again. "
            "Export the column as it was or, if that is meant, add --allow-shrink."
        )


def _known(ids: Sequence[str], field: str, importer: Importer) -> set[str]:
    if field == importer.user_field:
        return known_users(ids)
    stored_among = importer.kind.stored_among
    return stored_among(ids) if field == "id" and stored_among else set()
