"""What the person who loads a file asks for, on the command line or in the admin."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from core.records.fields import quoted
from ingest.errors import IngestError

DEFAULT_LIFETIME_DAYS = 30


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # --map, by field
    values: Mapping[str, str] = field(default_factory=dict)  # --set, by field
    dry_run: bool = False
    skip_invalid: bool = False
    full: bool = False
    allow_shrink: bool = False
    readmit: bool = False
    source: str = ""
    lifetime_days: int = DEFAULT_LIFETIME_DAYS  # of jobs from a feed that holds only its latest
    store_incomplete: bool = False  # a full feed that seems incomplete is stored, and closes nothing
    # Each of these is worked out from the file when it is left empty.
    date_order: str = ""
    decimal: str = ""
    encoding: str = ""
    sheet: str = ""

    @classmethod
    def from_given(cls, given: Mapping[str, Any]) -> Self:
        """From values by option name. `map` and `set` each hold FIELD=... texts."""
        names = {option.name for option in fields(cls)}
        plain = {name: given[name] for name in names & given.keys()}
        return cls(_assignments(given["map"]), _assignments(given["set"]), **plain)


def _assignments(texts: Iterable[str]) -> dict[str, str]:
    """`["title=Job name"]` gives `{"title": "Job name"}`."""
    pairs: dict[str, str] = {}
    for text in texts:
        name, sign, value = (part.strip() for part in text.partition("="))
        if not (name and sign):
            raise IngestError(f"{quoted(text)} needs a field's name and an equals sign, as in title=Position.")
        if pairs.setdefault(name.lower(), value) != value:
            raise IngestError(f"The field {quoted(name)} is given twice.")
    return pairs
