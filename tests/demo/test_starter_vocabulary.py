import csv
from collections import Counter
from importlib.resources import files

from text.normalise import fold

with (files("skills") / "starter" / "skills.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))


def test_it_covers_many_fields_in_depth():
    categories = Counter(row["category"] for row in ROWS)
    assert len(ROWS) >= 1200
    assert len(categories) >= 25
    assert min(categories.values()) >= 20


def test_no_name_or_alias_stands_for_two_skills():
    terms = Counter(fold(term) for row in ROWS for term in [row["name"], *row["aliases"].split("|")] if term)
    assert [term for term, count in terms.items() if count > 1] == []
