"""Describes candidates to the ranker. Training and serving both go through `Description`."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.data import DAY, Filters, Kind
from recommender.engine.jobs.evidence import Evidence
from recommender.engine.jobs.graph import PULSE
from recommender.engine.jobs.probes import AS_JOB, AS_SEARCH, AS_SKILLS, AS_WORK, Probe, likeness, stacked
from recommender.engine.jobs.ragged import joined
from recommender.engine.jobs.terms import Field
from recommender.engine.jobs.walks import WALK_SCORES

_FIELDS = [field.name.lower() for field in Field]
_WEEK = 7.0
# A feature's name begins with the evidence that it stands for, which is how a reason is traced to it.
_SIGNALS = (
    *(f"history.{way}_{field}" for way in ("all", "recent", "closest") for field in _FIELDS),
    *(f"history.{way}" for way in ("best", "closest", "last", "spread", "this_week")),
    *(f"echo.{field}" for field in _FIELDS),
    *("skills.held", "skills.named", "skills.work"),
    *(f"{walk}.{score}" for walk in ("near", "far", "peers") for score in WALK_SCORES),
)
NAMES = (
    *_SIGNALS,
    *(f"{name}/best" for name in _SIGNALS),
    *("skills.alone", "search.match", "dismissed.likeness", "wishes.place", "wishes.kind"),
    *(f"crowd.{name}" for name in PULSE),
    *("crowd.rate", "crowd.untouched", "crowd.cooling", "crowd.stir/best"),
    *("age.days", "age.today", "age.this_week", "age.rank", "job.skills"),
    *("habit.fame_gap", "habit.age_gap", "habit.salary_gap", "habit.passed_by", "habit.posted_gap"),
    *("person.jobs", "person.idle", "person.lately", "person.skills", "person.age", "person.fame", "person.applied"),
)
_EVER, _DAY, _STIR = (PULSE.index(name) for name in ("people_ever", "people_day", "stir"))


class Description:
    """`table` holds the candidates' features, as (NAMES, rows). The rest is kept for giving reasons."""

    def __init__(self, evidence: Evidence, rows: Ints) -> None:
        self.evidence, self.rows = evidence, rows
        self._query, self._columns = evidence.query, evidence.query.catalogue.columns
        self._days = np.maximum(0, self._query.now - self._query.history.at[: len(evidence.rows)]) / DAY
        self._ages = np.maximum(0, self._query.now - self._columns.posted_at[rows]) / DAY
        self._pulse = evidence.graph.pulse_of(rows)
        probes, self.to_history = self._likeness()
        everything, recent, echo, skills, work, search, dismissed = probes
        self.to_jobs = np.tensordot(AS_JOB, self.to_history, (0, 1))  # (history, rows)
        self.to_work, self.to_search = AS_WORK @ work, AS_SEARCH @ search
        walks = np.vstack([reach.at(rows) for reach in (evidence.near, evidence.far, evidence.peers)])
        self.backers = walks[WALK_SCORES.index("backers") :: len(WALK_SCORES)]
        fit = np.array([skills[Field.SKILLS], AS_SKILLS @ skills, self.to_work])
        cosines = np.vstack([everything, recent, *self._history(), echo, fit])
        parts = [
            *(cosines, np.log1p(10 * walks), _of_best(cosines), np.sqrt(_of_best(walks))),
            _of_best(fit[1:]).mean(axis=0) / (1 + len(evidence.rows)) ** 2,
            *(self._search(), AS_JOB @ dismissed, *self._wishes(), *self._crowd(), *self._job(), *self._habits()),
        ]
        self.table = np.vstack(parts, dtype=np.float32)

    def _likeness(self) -> tuple[Floats, Floats]:
        """To each probe and to each job of the history, both as (vectors, FIELDS, rows)."""
        known = self.evidence
        everything = Probe.of_jobs(known.vectors, np.ones(len(known.rows)))
        probes = everything, known.recent, known.echo, known.skills, known.work, known.search, known.dismissed
        vectors = joined([stacked(probes), known.vectors._replace(owners=known.vectors.owners + len(probes))])
        jobs = self._query.catalogue.terms.of(self.rows)
        cosines = np.ascontiguousarray(likeness(jobs, len(self.rows), vectors, len(probes) + len(known.rows)).T)
        return cosines[: len(probes)], cosines[len(probes) :]

    def _history(self) -> list[Floats]:
        weights, whole = self.evidence.weights.astype(np.float32), self.to_jobs
        return [
            (self.to_history * weights[:, None, None]).max(axis=0, initial=0),
            whole.max(axis=0, initial=0),
            (whole * weights[:, None]).max(axis=0, initial=0),
            whole[:1].sum(axis=0),
            np.sqrt(weights @ whole**2 / max(1, weights.sum())),
            (whole / (1 + self._days[:, None] / _WEEK)).max(axis=0, initial=0),
        ]

    def _search(self) -> Floats:
        days = (self._query.now - self._query.person.searches.at.max(initial=0)) / DAY
        return _of_best(self.to_search) / (1 + max(0, days) / _WEEK)

    def _wishes(self) -> list[Floats]:
        wishes = self._query.person.wishes
        return [
            self._query.catalogue.passes(self.rows, wish) * float(wish != Filters())
            for wish in (Filters(wishes.places), Filters((), wishes.categories, wishes.types, wishes.salary))
        ]

    def _crowd(self) -> list[Floats]:
        pulse = self._pulse
        rate = np.log1p(np.expm1(pulse[_EVER]) / (self._ages + 0.5))
        return [pulse, rate, (pulse[_EVER] == 0) * 1.0, pulse[_EVER] - pulse[_DAY], _of_best(pulse[_STIR])]

    def _job(self) -> list[Floats]:
        ages = self._ages
        newer = np.sort(ages).searchsorted(ages)
        skills = self._columns.skill_counts[self.rows]
        return [np.log1p(ages), np.exp(-ages), np.exp(-ages / _WEEK), np.log1p(newer), np.log1p(skills)]

    def _habits(self) -> list[Floats]:
        """How far each job is from the kind that the person goes for, and then the facts about the person."""
        query, own, count = self._query, self.evidence.rows, len(self.rows)
        if not len(own):
            return [
                np.zeros((5, count)),
                np.array([[0], [0], [0], [len(query.skills)], [0], [0], [0]]).repeat(count, 1),
            ]
        posted, own_posted = self._columns.posted_at[self.rows], self._columns.posted_at[own]
        fame = self.evidence.graph.pulse_of(own)[_EVER].mean()
        age = np.log1p(np.maximum(0, query.history.at[: len(own)] - own_posted) / DAY).mean()
        visits = np.unique(self._days.astype(int))
        person = [
            np.log1p(len(query.history.rows)),
            np.log1p(self._days[0]),
            np.log1p((self._days < 2 * _WEEK).sum()),
            len(query.skills),
            age,
            fame,
            (query.history.kinds == Kind.APPLY).mean(),
        ]
        return [
            np.abs(self._pulse[_EVER] - fame),
            np.abs(np.log1p(self._ages) - age),
            self._salary_gap(),
            np.log1p(visits.searchsorted(self._ages)),
            np.log1p(np.abs(posted - own_posted[:, None]).min(axis=0) / DAY),
            np.array(person)[:, None].repeat(count, 1),
        ]

    def _salary_gap(self) -> Floats:
        own, offered = self._columns.salaries[self.evidence.rows], self._columns.salaries[self.rows]
        if not (own > 0).any():
            return np.zeros(len(offered))
        return np.minimum(1, np.abs(np.log1p(offered) - np.log1p(own[own > 0]).mean())) * (offered > 0)


def _of_best(values: Floats) -> Floats:
    """Divided by the best candidate's, which makes people comparable."""
    return values / values.max(axis=-1, keepdims=True, initial=1e-12)
