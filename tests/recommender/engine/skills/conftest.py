import numpy as np
import pytest

from recommender.engine.skills.build import SkillBuild, SkillSettings
from recommender.engine.skills.data import SkillData, SkillRequest, skill_lists


class Site:
    """A fitted build that is given, and answers with, skills by name. Ids have gaps, as a database's do."""

    def __init__(self, profiles=(), postings=(), categories=None, settings=None):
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
        )
        self.build = SkillBuild.fit(self.data, self.settings)

    def _matrix(self, lists):
        owners = [owner for owner, skills in enumerate(lists) for _ in skills]
        held = [self.ids[name] for skills in lists for name in skills]
        return skill_lists(owners, held, owner_ids=np.arange(len(lists)), skill_ids=np.array(list(self.names)))

    def ask(self, model, picked=(), skipped=(), hidden=(), **options):
        request = SkillRequest(
            picked=[self.ids[name] for name in picked],
            skipped=[self.ids[name] for name in skipped],
            shown=np.array([name not in hidden for name in self.ids], bool),
            **options,
        )
        return [
            pick._replace(skill=self.names[pick.skill], like=self.names.get(pick.like))
            for pick in self.build.suggest(model, request, self.settings)
        ]

    def suggested(self, model, *args, **options):
        return [pick.skill for pick in self.ask(model, *args, **options)]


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
