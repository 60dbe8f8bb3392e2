"""Skills to add next, each with its reason, from those that may be shown now."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from core import revisions
from recommender.builds.live import live
from recommender.engine.skills.build import DEFAULT_MODEL
from recommender.engine.skills.data import ScoredSkill, SkillReason
from recommender.serving.skill_index import skill_index
from recommender.serving.synonyms import title_synonyms
from skills import vocabulary

_WITH_CAUSE = {
    SkillReason.TOGETHER: _("Has been listed with %(skill)s"),
    SkillReason.OFTEN_TOGETHER: _("Often listed with %(skill)s"),
    SkillReason.SIMILAR_NAME: _("Named like %(skill)s"),
    SkillReason.SAME_CATEGORY: _("In the same field as %(skill)s"),
}
_PLAIN = {
    SkillReason.SIMILAR_BASKETS: _("Listed with skills like yours"),
    SkillReason.SIMILAR_NAME: _("Named like one of your skills"),
    SkillReason.SAME_CATEGORY: _("In the same field as one of your skills"),
    SkillReason.TITLE: _("Asked for in jobs with a similar title"),
    SkillReason.TITLE_WORDS: _("Matches your job title"),
    SkillReason.RELATED_WORK: _("Asked for in related work"),
    SkillReason.POPULAR: _("Popular on this site"),
    SkillReason.OTHER: _("Another skill to consider"),
}


class Suggestion(NamedTuple):
    name: str
    score: float
    reason: str


class SkillService:
    """The vocabulary, build and model (by default the site's) of one request."""

    def __init__(self, model: str | None = None) -> None:
        self._revs = revs = revisions.current()
        self._live = live("skills", revs)
        self.model = model or self._live.default_model
        self.vocab = vocabulary.current(revs[revisions.VOCABULARY])
        self._index = skill_index(self._live, self.vocab, revs[revisions.JOBS])

    def suggest(
        self, picked: Sequence[int], skipped: Sequence[int], title: str, limit: int, unknown: Sequence[str] = ()
    ) -> list[Suggestion]:
        """Best first. `unknown` are picks that are not in the vocabulary."""
        index = self._index
        unbuilt = [skill for skill in picked if skill not in index.entries]
        ranked = index.build.suggest(
            self.model,
            self._live.settings,
            picked=index.with_merged(picked),
            skipped=index.with_merged(skipped),
            unknown=[*unknown, *vocabulary.names_by_id(unbuilt).values()],
            title=title,
            # Synonyms, and skills that were merged since the build, take one place between them.
            limit=limit + min(limit, len(index.merged) + len(self.vocab.synonyms)),
            visible=index.visible_beside([*picked, *skipped]),
            synonyms=title_synonyms(self._revs) if title else None,
        )
        return list(islice(self._distinct(ranked, {*picked, *skipped}), limit))

    def _distinct(self, ranked: list[ScoredSkill], taken: set[int]) -> Iterator[Suggestion]:
        canonical = self.vocab.canonical
        taken = set(map(canonical, taken))
        for scored in ranked:
            entry = self._index.entries[scored.skill]
            if canonical(entry.id) not in taken:
                taken.add(canonical(entry.id))
                yield Suggestion(entry.name, scored.score, self._reason(scored))
        if self.model == DEFAULT_MODEL:
            for entry in self.vocab.entries.values():
                if canonical(entry.id) not in taken:
                    taken.add(canonical(entry.id))
                    yield Suggestion(entry.name, 0.0, str(_PLAIN[SkillReason.OTHER]))

    def _reason(self, scored: ScoredSkill) -> str:
        if scored.cause is None:
            return str(_PLAIN[scored.reason])
        cause = self._index.entries[scored.cause]
        return str(_WITH_CAUSE[scored.reason]) % {"skill": cause.name}
