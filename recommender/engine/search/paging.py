"""A page of a search's results, by keyset pagination and by leaving out what was shown."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Ints, Mask
from recommender.engine.search.ranking import Scored


class Hit(NamedTuple):
    """Results are in descending order of these three."""

    is_exact: bool
    key: float
    id: int


def page_of(
    parts: Sequence[Callable[[], Scored]],
    ids: Ints,
    count: int,
    after: Hit | None = None,
    is_shown: Callable[[Ints], Mask] | None = None,
) -> list[Hit]:
    """The first `count` hits of the exact part and then the related one, which is read only if it is reached."""
    hits: list[Hit] = []
    for is_exact, part in zip((True, False), parts, strict=False):
        if len(hits) >= count or (after and is_exact and not after.is_exact):
            continue
        rows, keys = part()
        kept = ~is_shown(rows) if is_shown else np.ones(len(rows), bool)
        if after and after.is_exact == is_exact:
            kept &= (keys < after.key) | ((keys == after.key) & (ids.take(rows) < after.id))
        wanted = count - len(hits)
        if np.count_nonzero(kept) > wanted:
            kept &= keys >= np.partition(keys[kept], -wanted)[-wanted]
        keys, found = keys[kept], ids.take(rows[kept])
        order = np.lexsort((found, keys))[::-1][:wanted]
        hits += [Hit(is_exact, key, pk) for key, pk in zip(keys[order].tolist(), found[order].tolist(), strict=True)]
    return hits
