"""Gathers, from every source, the few hundred jobs that are worth a close look."""

from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.data import DAY, Filters
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.ranker.evidence import Evidence
from recommender.engine.jobs.ranker.freshness import freshness
from recommender.engine.jobs.ranker.probes import AS_JOB, AS_SEARCH, AS_WORK, NOTHING, Probe
from recommender.engine.jobs.terms import Field, terms_of
from recommender.engine.ragged import first_of_each

_WISHED_BOOST = 2
_LEADERS = 3
_NEW_SHARE, _FORTNIGHT = 4, 14 * DAY
_SMALL_BOARD = 2  # with at most so many times the wanted number, looking at every job is no dearer than choosing


def candidates(evidence: Evidence, count: int) -> Ints:
    """About `count` rows, each of another advert, that the query allows and the person has not opened."""
    query = evidence.query.unopened()
    offered = _first(query, query.catalogue.newest, _SMALL_BOARD * count + 1)
    if len(offered) <= _SMALL_BOARD * count:
        count = len(offered)
    else:
        trending = _first(query, evidence.graph.trending, count)
        # The newest jobs get more room on a site where interest fades fast.
        faded = 1 - freshness(evidence.graph.fading, np.array(_FORTNIGHT)).item()
        sources = [*_personal(evidence, query, count), (1, trending), (1 + _NEW_SHARE * faded, offered[:count])]
        # The sources take turns in proportion to their shares, so one with little to offer leaves room for the rest.
        turns = np.concatenate([np.arange(1, len(rows) + 1) / share for share, rows in sources])
        offered = np.concatenate([rows for _, rows in sources])[np.argsort(turns, kind="stable")]
    return offered.take(first_of_each(query.catalogue.columns.adverts.take(offered))[:count])


def _personal(evidence: Evidence, query: Query, count: int) -> list[tuple[float, Ints]]:
    """Each source's share of the places, and its best rows."""
    sources = [
        (4, evidence.look_up(evidence.recent, AS_JOB)),
        (3, (evidence.near.rows, evidence.near.walk)),
        (3, (evidence.far.rows, evidence.far.walk)),
        (1, (evidence.peers.rows, evidence.peers.walk)),
        (2, evidence.matches),
        (3, evidence.look_up(evidence.work, AS_WORK)),
        (3, evidence.look_up(evidence.search, AS_SEARCH)),
        (1, evidence.look_up(_wish_probe(query.person.wishes), AS_JOB)),
    ]
    offering = [(share, found) for share, found in sources if len(found[0])]
    best = _best(evidence, query, [found for _, found in offering], count) if offering else []
    return [(share, rows) for (share, _), rows in zip(offering, best, strict=True)]


@lru_cache(maxsize=1_000)
def _wish_probe(wishes: Filters) -> Probe:
    if wishes == Filters():
        return NOTHING
    places, kinds = " ".join(wishes.places), "".join(wishes.categories + wishes.types)
    terms = np.concatenate([terms_of(Field.PLACE, places), terms_of(Field.KIND, kinds)])
    return Probe.of(terms, np.ones(len(terms)))


def _best(evidence: Evidence, query: Query, found: list[tuple[Ints, Floats]], count: int) -> list[Ints]:
    """Each source's best rows, once freshness and the person's wishes have had their say. All are judged in one go."""
    leaders = [_leaders(query, rows, scores, count) for rows, scores in found]
    rows, scores = map(np.concatenate, zip(*leaders, strict=True))
    scores *= np.sqrt(evidence.freshness(rows))
    if (wishes := query.person.wishes) != Filters():
        scores *= np.where(query.catalogue.passes(rows, wishes), _WISHED_BOOST, 1)
    spans = pairwise([0, *accumulate(len(own) for own, _ in leaders)])
    return [rows[start:stop].take((-scores[start:stop]).argsort()[:count]) for start, stop in spans]


def _leaders(query: Query, rows: Ints, scores: Floats, count: int) -> tuple[Ints, Floats]:
    """Looking at the leaders alone is much cheaper, and is enough unless a filter or closed jobs thin them out."""
    most = _LEADERS * count
    if len(rows) > most:
        kept = (-scores).argpartition(most - 1)[:most]
        kept = kept[query.allows(rows.take(kept))]
    if len(rows) <= most or len(kept) < count:
        kept = query.allows(rows).nonzero()[0]
    return rows.take(kept), scores.take(kept)


def _first(query: Query, order: Ints, count: int) -> Ints:
    found = np.empty(0, np.intp)
    for rows in query.allowed_among(order):
        found = np.concatenate([found, rows])
        if len(found) >= count:
            break
    return found[:count]
