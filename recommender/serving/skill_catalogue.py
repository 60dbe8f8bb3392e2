"""A build of the skill models beside the vocabulary of now, which may have changed since."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from core.cache import Held
from recommender.builds.live import Live
from recommender.builds.pending import owe_rebuild
from recommender.datasets.skills import skill_data
from recommender.engine.arrays import Mask
from recommender.engine.skills.build import SkillBuild, SkillSettings
from skills.vocabulary import Entry, Vocabulary

# Until there is a build, each web worker fits a small one of its own from the newest records.
STAND_IN_LISTS = 2000
STAND_IN_SECONDS = 30


@dataclass(frozen=True)
class SkillCatalogue:
    build: SkillBuild
    entries: dict[int, Entry]  # what each of the build's skills is shown as; none for a hidden or pending one
    shown: Mask  # the same, by the build's column
    absorbed: dict[int, list[int]]  # the build's skills that have since been merged into each skill
    unbuilt: int  # how many skills were added since

    @classmethod
    def of(cls, build: SkillBuild, words: Vocabulary) -> "SkillCatalogue":
        entries: dict[int, Entry] = {}
        absorbed: dict[int, list[int]] = {}
        for skill, name in zip(build.ids.tolist(), build.names, strict=True):
            # A merge keeps the old name as an alias.
            if entry := words.entries.get(skill) or words.find(name):
                entries[skill] = entry
                if entry.id != skill:
                    absorbed.setdefault(entry.id, []).append(skill)
        unbuilt = len(words.entries.keys() - entries.keys())
        return cls(build, entries, np.isin(build.ids, list(entries)), absorbed, unbuilt)

    def with_absorbed(self, skills: Iterable[int]) -> list[int]:
        return [one for skill in skills for one in (skill, *self.absorbed.get(skill, ()))]


_built: Held[SkillCatalogue | None] = Held()
_stand_in: Held[SkillCatalogue] = Held()


def catalogue_of(serving: Live, words: Vocabulary) -> SkillCatalogue:
    built = _built.get((serving.key, words.revision), lambda _: _of_live_build(serving.model, words))
    period = time.monotonic() // STAND_IN_SECONDS
    return built or _stand_in.get((words.revision, period), lambda _: _of_newest_records(serving.settings, words))


def _of_live_build(build: SkillBuild | None, words: Vocabulary) -> SkillCatalogue | None:
    """None without a build, or if it lacks most of the vocabulary, as one from before the first import does."""
    if build is None:
        return None
    catalogue = SkillCatalogue.of(build, words)
    if catalogue.unbuilt > len(catalogue.entries):
        owe_rebuild("skills")
        return None
    return catalogue


def _of_newest_records(settings: SkillSettings, words: Vocabulary) -> SkillCatalogue:
    data = skill_data(most_profiles=STAND_IN_LISTS, most_postings=STAND_IN_LISTS)
    unlearned = replace(settings, blend=replace(settings.blend, held_out=0))
    return SkillCatalogue.of(SkillBuild.fit(data, unlearned), words)
