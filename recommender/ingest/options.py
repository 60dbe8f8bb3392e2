"""What the person who loads a file asks for, on the command line or in the admin."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from accounts.records.fields import shown


class Refusal(Exception):
    """A reason to store nothing. The message names the cause and, where there is one, the option that settles it."""


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # --map, by field
    values: Mapping[str, str] = field(default_factory=dict)  # --set, by field
    dry_run: bool = False
    skip_invalid: bool = False
    full: bool = False
    allow_shrink: bool = False
    # Each of these is worked out from the file when it is left empty.
    date_order: str = ""
    decimal: str = ""
    encoding: str = ""
    sheet: str = ""


def assignments(texts: Iterable[str]) -> dict[str, str]:
    """`["title=Job name"]` gives `{"title": "Job name"}`."""
    pairs: dict[str, str] = {}
    for text in texts:
        name, sign, value = (part.strip() for part in text.partition("="))
        if not (name and sign):
            raise Refusal(f"{shown(text)} needs a field's name and an equals sign, as in title=Position.")
        if pairs.setdefault(name.lower(), value) != value:
            raise Refusal(f"The field {shown(name)} is given twice.")
    return pairs
