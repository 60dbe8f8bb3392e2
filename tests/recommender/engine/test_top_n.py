import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from recommender.engine import top_n

MATRICES = arrays(np.float32, st.tuples(st.integers(0, 7), st.just(6)), elements=st.sampled_from([0, 0, 1, 2, 3, 5]))


def assert_keeps_the_largest(kept, whole, count):
    assert (kept.shape, kept.dtype) == (whole.shape, np.float32)
    for kept_row, row in zip(kept.toarray(), whole, strict=True):
        assert sorted(kept_row[kept_row > 0]) == sorted(row[row > 0])[-count:]
        assert (kept_row == row)[kept_row > 0].all()


@given(MATRICES, st.integers(1, 7))
def test_each_row_keeps_its_largest_cells(matrix, count):
    assert_keeps_the_largest(top_n.top_in_rows(csr_array(matrix), count), matrix, count)


@given(MATRICES, MATRICES, st.integers(1, 7), st.integers(1, 30))
def test_a_product_in_blocks_keeps_the_largest_cells_of_the_whole(left, right, count, cells):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(top_n, "_CELLS_AT_ONCE", cells)
        kept = top_n.top_of_product(csr_array(left), csr_array(right.T), count)
    assert_keeps_the_largest(kept, left @ right.T, count)
