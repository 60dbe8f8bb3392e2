"""Real postings, repeated up to a large site's number, and searches for their titles."""

import csv
import gzip
import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from core.records.batch import Record
from text.search_words import main_part

_TEXTS = "title", "company", "location", "description"
_LISTS = "skills", "category", "employment_type"
_SLIP_EVERY, _MAX_QUERY_WORDS = 5, 3


def _rows(paths: Sequence[Path]) -> Iterator[dict[str, str]]:
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


def postings(paths: Sequence[Path], count: int) -> Iterator[Record]:
    """Each round has other companies, so that no job is a repost of an earlier round's."""
    rows = list(_rows(paths))
    for number, row in enumerate(islice(cycle(rows), count)):
        record: Record = {name: row.get(name, "") for name in _TEXTS}
        record |= {name: list(filter(None, row.get(name, "").split("|"))) for name in _LISTS}
        record |= {name: float(row[name]) for name in ("salary_min", "salary_max") if row.get(name)}
        yield record | {"id": f"real-{number}", "company": f"{record['company']} {number // len(rows)}"}


def queries(titles: Sequence[str]) -> Iterator[str]:
    """Short titles, some with a slip. None comes twice until all have come, so that no cache answers."""
    short = {main_part(title).lower() for title in titles}
    texts = sorted(text for text in short if len(text.split()) <= _MAX_QUERY_WORDS)
    random.shuffle(texts)
    for number, text in enumerate(cycle(texts)):
        at = random.randrange(len(text))
        yield text if number % _SLIP_EVERY else text[:at] + text[at + 1 :]
