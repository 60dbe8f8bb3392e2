"""Skills to add next, each with its reason, from those that may be shown now."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from core import revisions
from core.db import sql
from recommender.builds.live import live
from recommender.engine.skills.build import DEFAULT_MODEL, SkillSettings
from recommender.engine.skills.data import Pick, SkillRequest, Why
from recommender.serving.skill_catalogue import SkillCatalogue, catalogue_of
from skills import vocabulary
from skills.models import Skill
from skills.vocabulary import Vocabulary

_NAMING_A_PICK = {
    Why.TOGETHER: _("Has been listed with %(skill)s"),
    Why.OFTEN_TOGETHER: _("Often listed with %(skill)s"),
    Why.SIMILAR_NAME: _("Named like %(skill)s"),
    Why.SAME_CATEGORY: _("In the same field as %(skill)s"),
}
_PLAIN = {
    Why.SIMILAR_LISTS: _("Listed with skills like yours"),
    Why.SIMILAR_NAME: _("Named like one of your skills"),
    Why.SAME_CATEGORY: _("In the same field as one of your skills"),
    Why.TITLE: _("Asked for in jobs with a similar title"),
    Why.TITLE_WORDS: _("Matches your job title"),
    Why.POPULAR: _("Popular on this site"),
    Why.OTHER: _("Another skill to consider"),
}


class Suggestion(NamedTuple):
    id: int
    name: str
    score: float
    reason: str


def suggest_skills(
    *, picked: Sequence[int], skipped: Sequence[int] = (), title: str = "", limit: int = 10, model: str | None = None
) -> list[Suggestion]:
    """Best first, and none that was picked or skipped. With no `model`, the site's default answers."""
    return Suggester(model).suggest(picked=picked, skipped=skipped, title=title, limit=limit)


class Suggester:
    """The vocabulary, build and model of one request."""

    def __init__(self, model: str | None) -> None:
        revs = revisions.current()
        serving = live("skills", revs)
        self.model = model or serving.default_model
        self.words: Vocabulary = vocabulary.current(revs[revisions.VOCABULARY])
        self._settings: SkillSettings = serving.settings
        self._catalogue: SkillCatalogue = catalogue_of(serving, self.words)

    def suggest(
        self, *, picked: Sequence[int], skipped: Sequence[int], title: str, limit: int, unknown: Sequence[str] = ()
    ) -> list[Suggestion]:
        """`unknown` are picks that are not in the vocabulary."""
        catalogue = self._catalogue
        request = SkillRequest(
            picked=catalogue.with_absorbed(picked),
            skipped=catalogue.with_absorbed(skipped),
            new_names=[*unknown, *self._names_the_build_lacks(picked)],
            title=title,
            # Skills that were merged since the build take one place between them.
            limit=limit + min(limit, len(catalogue.absorbed)),
            shown=catalogue.shown,
        )
        picks = catalogue.build.suggest(self.model, request, self._settings)
        return list(islice(self._distinct(picks, {*picked, *skipped}), limit))

    def _names_the_build_lacks(self, picked: Collection[int]) -> list[str]:
        lacking = [skill for skill in picked if skill not in self._catalogue.entries]
        query = "SELECT name FROM skills_skill WHERE status <> %s AND id IN ({}) ORDER BY id DESC"
        return [name for (name,) in sql.rows_in(query, lacking, [Skill.Status.HIDDEN.value])]

    def _distinct(self, picks: list[Pick], taken: set[int]) -> Iterator[Suggestion]:
        for pick in picks:
            entry = self._catalogue.entries[pick.skill]
            if entry.id not in taken:
                taken.add(entry.id)
                yield Suggestion(entry.id, entry.name, pick.score, self._reason(pick))
        if self.model == DEFAULT_MODEL:
            others = (entry for entry in self.words.entries.values() if entry.id not in taken)
            yield from (Suggestion(entry.id, entry.name, 0.0, str(_PLAIN[Why.OTHER])) for entry in others)

    def _reason(self, pick: Pick) -> str:
        if pick.like is None:
            return str(_PLAIN[pick.why])
        return str(_NAMING_A_PICK[pick.why]) % {"skill": self._catalogue.entries[pick.like].name}
