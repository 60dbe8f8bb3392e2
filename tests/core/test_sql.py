from core.db import sql

SOURCE = "(SELECT 1 AS a, 0.25 AS b UNION ALL SELECT 9007199254740991, -2 UNION ALL SELECT 3, 7) AS given"


def test_spaced_keeps_the_order_and_is_empty_for_no_rows(db):
    both = sql.spaced("a", f"{SOURCE} ORDER BY b DESC"), sql.spaced("a", f"{SOURCE} WHERE a < 0")

    assert sql.rows(f"SELECT {', '.join(both)}") == [("3 1 9007199254740991", "")]
