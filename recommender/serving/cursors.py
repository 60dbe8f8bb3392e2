"""Cursors carry the jobs that earlier pages showed.

The next page is the best of all that has not been shown. So whatever changes in between, nothing
comes twice and nothing is passed over, and the server keeps no state.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from django.core import signing

# Keeps a cursor within the length of address that proxies take.
MAX_SHOWN = 1_000
_signer = signing.Signer(salt="job list cursor")


def pack_cursor(shown: Sequence[int], params: Any = None) -> str:
    """`params` is any JSON value that the next page needs."""
    gaps = [later - earlier for earlier, later in pairwise([0, *sorted(shown)])]
    return _signer.sign_object([gaps, params], compress=True)


def unpack_cursor(cursor: str) -> tuple[list[int], Any]:
    """Raises `BadSignature` unless this site made it."""
    gaps, params = _signer.unsign_object(cursor)
    return list(accumulate(gaps)), params
