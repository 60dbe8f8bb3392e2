"""The array primitives, against the plain Python that they stand for."""

from collections import Counter

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from recommender.engine.arrays import sorted_unique, top
from recommender.engine.ragged import first_of_each, sum_by_key, weighted_sum

KEYS = st.lists(st.integers(0, 12), max_size=40)
ROW = st.lists(st.integers(0, 3), min_size=6, max_size=6)


@given(KEYS)
@example([key % 69_999 for key in range(70_001)])  # more than sixteen bits can number
def test_keys_are_grouped_as_a_dictionary_groups_them(keys):
    given_keys, firsts = np.array(keys, np.intp), {}
    for place, key in enumerate(keys):
        firsts.setdefault(key, place)

    distinct, counts = sum_by_key(given_keys, np.ones(len(keys)))

    assert sorted(zip(distinct.tolist(), counts.tolist(), strict=True)) == sorted(Counter(keys).items())
    assert first_of_each(given_keys).tolist() == list(firsts.values())
    assert sorted_unique(given_keys).tolist() == sorted(firsts)


@given(KEYS, st.integers(0, 45))
def test_top_is_a_stable_sort_cut_short(scores, limit):
    expected = sorted(range(len(scores)), key=lambda place: -scores[place])[:limit]
    assert top(np.array(scores, float), limit).tolist() == expected


@given(st.lists(ROW, min_size=4, max_size=4), st.lists(st.integers(0, 3), max_size=6), st.none() | st.integers(1, 6))
def test_weighted_sum_adds_up_the_first_cells_of_each_row(table, rows, most):
    expected = Counter()
    for weight, row in enumerate(rows, 1):
        for column, value in [cell for cell in enumerate(table[row]) if cell[1]][:most]:
            expected[column] += weight * value

    columns, sums = weighted_sum(csr_array(table), np.array(rows, np.intp), np.arange(1.0, len(rows) + 1), most)

    assert dict(zip(columns.tolist(), sums.tolist(), strict=True)) == expected
