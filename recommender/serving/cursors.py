"""Cursors carry the jobs that earlier pages showed.

The next page is the best of all that has not been shown. So whatever changes in between, nothing
comes twice and nothing is passed over, and the server keeps no state.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from django.core import signing

# Keeps a cursor within the length of address that proxies take.
MOST_SHOWN = 1_000
_WORTH_PACKING = 20
_signer = signing.Signer(salt="job list cursor")


class BadCursor(Exception):
    """It is not one that this site made."""


def pack_cursor(shown: Sequence[int], request: Any) -> str:
    """`request` is any JSON value that the next page needs."""
    gaps = [later - earlier for earlier, later in pairwise([0, *sorted(shown)])]
    return _signer.sign_object([gaps, request], compress=len(shown) > _WORTH_PACKING)


def unpack_cursor(cursor: str) -> tuple[list[int], Any]:
    try:
        gaps, request = _signer.unsign_object(cursor)
    except (signing.BadSignature, ValueError) as error:
        raise BadCursor from error
    return list(accumulate(gaps)), request


def pack_shown(shown: Sequence[int]) -> str:
    return pack_cursor(shown, None)


def unpack_shown(cursor: str) -> list[int]:
    return unpack_cursor(cursor)[0]
