"""A build of the skill models beside the vocabulary, which may have changed since."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.cache import ProcessCache
from jobs.models import Job
from recommender.builds.live import LoadedBuild
from recommender.builds.pending import request_rebuild
from recommender.datasets.skills import skill_data
from recommender.engine.arrays import Mask
from recommender.engine.config import with_overrides
from recommender.engine.skills.build import SkillBuild
from skills.vocabulary import Entry, Vocabulary

# Until there is a build, each web worker fits a small one from the newest records.
FALLBACK_BASKETS = 2000
FALLBACK_SECONDS = 30
NEW_SITE_BASKETS = 100


@dataclass(frozen=True)
class SkillIndex:
    build: SkillBuild
    entries: dict[int, Entry]  # what each visible skill of the build is shown as
    visible: Mask  # (skills,) those that have an entry
    merged: dict[int, list[int]]  # the build's skills since merged into each skill
    synonyms: dict[int, list[int]]  # for a skill with several names, the build's columns of the others

    @classmethod
    def of(cls, build: SkillBuild, vocab: Vocabulary) -> "SkillIndex":
        entries: dict[int, Entry] = {}
        merged: dict[int, list[int]] = {}
        names = build.models.guided.content.names
        for skill, name in zip(build.ids.tolist(), names, strict=True):
            # A merge keeps the old name as an alias.
            if entry := vocab.entries.get(skill) or vocab.find(name):
                entries[skill] = entry
                if entry.id != skill:
                    merged.setdefault(entry.id, []).append(skill)
        return cls(build, entries, np.isin(build.ids, list(entries)), merged, _synonym_columns(build, vocab))

    def visible_beside(self, skills: Iterable[int]) -> Mask:
        """`visible`, without the other names of these skills."""
        visible = self.visible.copy()
        visible[[column for skill in skills for column in self.synonyms.get(skill, ())]] = False
        return visible

    def with_merged(self, skills: Iterable[int]) -> list[int]:
        return [one for skill in skills for one in (skill, *self.merged.get(skill, ()))]


def _synonym_columns(build: SkillBuild, vocab: Vocabulary) -> dict[int, list[int]]:
    columns = {skill: column for column, skill in enumerate(build.ids.tolist())}
    groups: dict[int, list[int]] = {}
    for skill, head in vocab.synonyms.items():
        groups.setdefault(head, [head]).append(skill)
    return {
        skill: [columns[other] for other in group if other != skill and other in columns]
        for group in groups.values()
        for skill in group
    }


_built: ProcessCache[SkillIndex | None] = ProcessCache()
_fallback: ProcessCache[SkillIndex] = ProcessCache()
_job_count: ProcessCache[int] = ProcessCache()


def skill_index(live: LoadedBuild, vocab: Vocabulary, jobs_revision: int) -> SkillIndex:
    def is_current(index: SkillIndex | None) -> bool:
        return index is None or not _is_outgrown(index.build, jobs_revision)

    built = _built.get((live.key, vocab.revision), lambda _: _index(live.fitted, vocab, jobs_revision), is_current)
    key = vocab.revision, time.monotonic() // FALLBACK_SECONDS
    return built or _fallback.get(key, lambda _: _fit_fallback(live.settings, vocab), is_current)


def _is_outgrown(build: SkillBuild, jobs_revision: int) -> bool:
    """Whether it is of a new site, whose jobs have doubled since."""
    postings = build.counts["postings"]
    if postings + build.counts["profiles"] >= NEW_SITE_BASKETS:
        return False
    jobs = _job_count.get(jobs_revision, lambda _: Job.objects.existing()[: 2 * NEW_SITE_BASKETS].count())
    return jobs > 2 * postings


def _index(build: SkillBuild | None, vocab: Vocabulary, jobs_revision: int) -> SkillIndex | None:
    """None if the build lacks most skills or jobs, as one from before the first import does."""
    if build is None:
        return None
    index = SkillIndex.of(build, vocab)
    lacks_skills = len(vocab.entries.keys() - index.entries.keys()) > len(index.entries)
    if lacks_skills or _is_outgrown(build, jobs_revision):
        request_rebuild("skills")
        return None
    return index


def _fit_fallback(settings: Any, vocab: Vocabulary) -> SkillIndex:
    data = skill_data(max_profiles=FALLBACK_BASKETS, max_postings=FALLBACK_BASKETS)
    untrained = with_overrides(settings, {"ranker.max_hold_out": 0})
    return SkillIndex.of(SkillBuild.fit(data, untrained), vocab)
