from core.db.arrays import read_numbers

SOURCE = "(SELECT 1 AS a, 0.25 AS b UNION ALL SELECT 9007199254740991, -2 UNION ALL SELECT 3, 7) AS given"


def test_numbers_come_back_exactly_and_by_column(db):
    table = read_numbers(("a", "b"), f"{SOURCE} WHERE a <> %s ORDER BY a", [3])

    assert table.tolist() == [[1, 9007199254740991], [0.25, -2]]


def test_numbers_of_no_rows_keep_their_columns(db):
    assert read_numbers(("a", "b"), f"{SOURCE} WHERE a < 0").shape == (2, 0)
