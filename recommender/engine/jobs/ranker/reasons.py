"""Says why the ranker placed a job: by the evidence that did most for its score, of that which can truly be told."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.applications_knn import ApplicationsModel
from recommender.engine.jobs.data import Kind, Why
from recommender.engine.jobs.query import CROWD
from recommender.engine.jobs.ranker.features import NAMES, Description
from recommender.engine.jobs.ranker.probes import stacked, typed_probe, typed_terms
from recommender.engine.jobs.terms import Field
from recommender.engine.ragged import places_of

# The least likeness that is worth a claim: to a job, to a line of work and to a search.
_ALIKE, _RELATED, _MATCHED = 0.06, 0.15, 0.12
_SAME = 0.99
_OF_THE_WORK = Field.TITLE, Field.SPELLING, Field.SKILLS, Field.TEXT
_LIKE: dict[int, Why] = {Kind.VIEW: Why.LIKE_VIEWED, Kind.SAVE: Why.LIKE_SAVED, Kind.APPLY: Why.LIKE_APPLIED}
_GROUPS = {
    "history": ("history",),
    "skills": ("skills",),
    "people": ("near", "far", "echo", "factors"),
    "peers": ("peers",),
    "search": ("search",),
    "wishes": ("wishes",),
}
_MEMBERS = np.array([[name.split(".")[0] in group for name in NAMES] for group in _GROUPS.values()], np.float32)
_HELD, _WISHED_PLACE, _WISHED_KIND = (NAMES.index(name) for name in ("skills.held", "wishes.place", "wishes.kind"))


class Witnesses(NamedTuple):
    """What reasons need from the other models."""

    applications: ApplicationsModel
    impersonal: Callable[[int], Why]


class Reason(NamedTuple):
    why: Why
    like: int | None = None
    query: str = ""


class Reasons:
    def __init__(self, description: Description, weights: Floats, witnesses: Witnesses) -> None:
        self._seen, self._known, self._witnesses = description, description.evidence, witnesses
        self._pull = (_MEMBERS * weights) @ description.table

    def of(self, place: int) -> Reason:
        tellers = self._history, self._skills, self._people, self._peers, self._search, self._wishes
        pulls = sorted(zip(self._pull[:, place].tolist(), tellers, strict=True), key=lambda pair: -pair[0])
        told = (tell(place) for pull, tell in pulls if pull > 0)
        return next(filter(None, told), None) or Reason(self._witnesses.impersonal(self._seen.rows.item(place)))

    def _history(self, place: int) -> Reason | None:
        closest = self._closest.item(place)
        if self._seen.to_jobs.item(closest, place) < _ALIKE:
            return None
        fields, row = self._seen.to_history[closest, :, place].tolist(), self._known.rows.item(closest)
        if max(fields[field] for field in _OF_THE_WORK) >= _RELATED:
            return Reason(_LIKE[self._known.query.history.kinds.item(closest)], row)
        if fields[Field.COMPANY] > _SAME:
            return Reason(Why.SAME_COMPANY, row)
        return Reason(Why.SAME_PLACE, row) if fields[Field.PLACE] > _SAME else None

    @cached_property
    def _closest(self) -> Ints:
        """For each candidate, the job of the history that speaks most for it."""
        whole = self._seen.to_jobs
        return ((whole >= _ALIKE) * whole**2 * np.sqrt(self._known.weights)[:, None]).argmax(axis=0)

    def _skills(self, place: int) -> Reason | None:
        if self._seen.table[_HELD, place] > 0:
            return Reason(Why.SKILLS)
        return Reason(Why.RELATED_SKILLS) if self._seen.to_work[place] >= _RELATED else None

    def _people(self, place: int) -> Reason | None:
        if self._seen.near_backers[place] < CROWD:
            return None
        return Reason(Why.SIMILAR_APPLICANTS if self._fellow_applicants[place] >= CROWD else Why.SIMILAR_VIEWERS)

    @cached_property
    def _fellow_applicants(self) -> Ints:
        rows, _, backers = self._witnesses.applications.scores(self._known.query)
        return np.pad(backers, (0, 1))[places_of(rows, self._seen.rows)]

    def _peers(self, place: int) -> Reason | None:
        return Reason(Why.SIMILAR_PROFILES) if self._seen.peer_backers[place] >= CROWD else None

    def _search(self, place: int) -> Reason | None:
        fits = self._to_searches[:, place]
        return Reason(Why.SEARCH, query=self._known.queries[fits.argmax()]) if fits.max() >= _MATCHED else None

    @cached_property
    def _to_searches(self) -> Floats:
        """As (searches, candidates)."""
        catalogue = self._known.query.catalogue
        probes = [typed_probe(catalogue, [typed_terms(text)], np.ones(1)) for text in self._known.queries]
        return self._seen.subjects.likeness(stacked(probes), len(probes)).max(axis=1)

    def _wishes(self, place: int) -> Reason | None:
        return Reason(Why.WISHES) if self._seen.table[[_WISHED_PLACE, _WISHED_KIND], place].any() else None
