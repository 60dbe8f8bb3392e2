"""Cursors carry the jobs that earlier pages showed.

The next page is the best of all that has not been shown. So whatever changes in between, nothing
comes twice and nothing is passed over, and the server keeps no state.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from django.core import signing

from recommender.engine.jobs.rerank import WINDOW
from recommender.engine.search.paging import Hit

# Keeps a cursor within the length of address that proxies take.
MAX_SHOWN = 1_000
_signer = signing.Signer(salt="job list cursor")


def pack_cursor(shown: Sequence[int], params: Any = None) -> str:
    """`params` is any JSON value that the next page needs."""
    # Sorted ids pack well, but the latest keep their order: variety runs on across pages.
    ordered = [*sorted(shown[:-WINDOW]), *shown[-WINDOW:]]
    gaps = [later - earlier for earlier, later in pairwise([0, *ordered])]
    return _signer.sign_object([gaps, params], compress=True)


def unpack_cursor(cursor: str) -> tuple[list[int], Any]:
    """Raises `BadSignature` unless this site made it."""
    gaps, params = _signer.unsign_object(cursor)
    return list(accumulate(gaps)), params


class SearchPosition(NamedTuple):
    """Where a search's page starts. A search pages through any number of results, so it has a bound as well."""

    shown: Sequence[int] = ()
    after: Hit | None = None  # this hit and all before it are behind
    offset: int = 0  # how many results come before the page
    skip: int = 0  # how many of those have yet to be passed over
    sort: str = ""  # the order in which `after` has its key

    @classmethod
    def of(cls, cursor: str | None, offset: int = 0) -> "SearchPosition":
        """Raises `BadSignature` unless a search made the cursor."""
        if not cursor:
            return cls(offset=offset, skip=offset)
        match unpack_cursor(cursor):
            case shown, ["search", sort, after, count]:
                return cls(shown, Hit(*after) if after else None, count, sort=sort)
        raise signing.BadSignature

    def following(self, hits: Sequence[Hit], sort: str) -> str:
        """The next page's cursor. Scores move as the site changes, so a bound on them is the last resort."""
        shown, after = [*self.shown, *(hit.id for hit in hits)], self.after
        if sort != "relevance" or self.skip or len(shown) > MAX_SHOWN:
            shown, after = shown[-len(hits) :], hits[-1]
        return pack_cursor(shown, ["search", sort, after, self.offset + len(hits)])
