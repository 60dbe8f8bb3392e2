import numpy as np
import pytest

from recommender.engine.skills.build import SkillBuild, SkillSettings
from recommender.engine.skills.data import SkillData, basket_matrix


class Site:
    """A fitted build that is given, and answers with, skills by name. Ids have gaps, as a database's do."""

    def __init__(self, profiles=(), postings=(), categories=None, settings=None, mentions=None, encoder=None):
        categories = categories or {}
        lists = [*profiles, *(skills for _, skills in postings), categories]
        names = sorted({name for skills in lists for name in skills})
        self.ids = {name: 3 * place + 5 for place, name in enumerate(names)}
        self.names = {skill: name for name, skill in self.ids.items()}
        self.settings = settings or SkillSettings()
        self.data = SkillData(
            ids=np.array(list(self.names), np.int64),
            names=names,
            categories=[categories.get(name, "") for name in names],
            profiles=self._matrix(profiles),
            postings=self._matrix([skills for _, skills in postings]),
            titles=[title for title, _ in postings],
            mentions=mentions and self._matrix(mentions),
            encoder=encoder,
        )
        self.build = SkillBuild.fit(self.data, self.settings)

    def _matrix(self, lists):
        owners = [owner for owner, skills in enumerate(lists) for _ in skills]
        skill_ids = [self.ids[name] for skills in lists for name in skills]
        return basket_matrix(owners, skill_ids, owner_ids=np.arange(len(lists)), skill_ids=np.array(list(self.names)))

    def ask(self, model, picked=(), skipped=(), hidden=(), **options):
        request = dict(
            picked=[self.ids[name] for name in picked],
            skipped=[self.ids[name] for name in skipped],
            visible=np.array([name not in hidden for name in self.ids], bool),
            **options,
        )
        return [
            scored._replace(skill=self.names[scored.skill], cause=self.names.get(scored.cause))
            for scored in self.build.suggest(model, self.settings, **request)
        ]

    def suggested(self, model, *args, **options):
        return [scored.skill for scored in self.ask(model, *args, **options)]


@pytest.fixture(scope="session")
def make_site():
    return Site


@pytest.fixture(scope="session")
def four_profiles():
    return Site(
        [
            ["JavaScript", "ReactJS", "NextJS", "TypeScript"],
            ["Python", "Anaconda", "Flask", "Django"],
            ["Figma", "Sketch"],
            ["TypeScript", "NextJS", "Redux", "NodeJS", "JavaScript"],
        ]
    )
