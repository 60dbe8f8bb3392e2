from django.db.models.functions import Length

from core.db.arrays import read_columns, read_numbers
from skills.models import Skill

SOURCE = "(SELECT 1 AS a, 0.25 AS b UNION ALL SELECT 9007199254740991, -2 UNION ALL SELECT 3, 7) AS given"


def test_numbers_come_back_exactly_and_by_column(db):
    table = read_numbers(("a", "b"), f"{SOURCE} WHERE a <> %s ORDER BY a", [3])

    assert table.tolist() == [[1, 9007199254740991], [0.25, -2]]


def test_numbers_of_no_rows_keep_their_columns(db):
    assert read_numbers(("a", "b"), f"{SOURCE} WHERE a < 0").shape == (2, 0)


def test_columns_of_a_queryset_come_in_the_order_asked(db):
    Skill.objects.bulk_create(Skill(pk=pk, name="x" * pk, key=str(pk)) for pk in (3, 4, 5))
    rows = Skill.objects.filter(name__startswith="xxxx").annotate(size=Length("name") * 2).order_by("-pk")[:1]

    assert read_columns(rows, "size", "id").tolist() == [[10], [5]]
