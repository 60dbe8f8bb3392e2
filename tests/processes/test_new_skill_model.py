"""Adding a skill model is one file, and its line and import in `build.py`."""

import json
import shutil
import sys

MODEL = """
from dataclasses import dataclass

from recommender.engine.arrays import Floats, top
from recommender.engine.config import setting
from recommender.engine.skills.data import ScoredSkill, SkillModel, SkillReason


@dataclass(frozen=True)
class PopularConfig:
    bonus: int = setting(100, "Added to every count.", low=0, high=1000)


@dataclass(frozen=True)
class Popular(SkillModel):
    configs = {"popular": PopularConfig}
    counts: Floats

    @classmethod
    def fit(cls, data, settings):
        return cls(data.profiles.sum(axis=0) + settings.popular.bonus)

    def suggest(self, query, settings):
        best = [skill for skill in top(self.counts, len(self.counts)).tolist() if query.eligible[skill]]
        return [ScoredSkill(skill, self.counts.item(skill), SkillReason.POPULAR) for skill in best[: query.limit]]
"""


def test_a_new_model_is_built_served_evaluated_and_has_settings(instance, tmp_path, monkeypatch):
    code = tmp_path / "code"
    for package in "config", "recommender":  # `serve` runs the code that is beside `config`
        shutil.copytree(instance.code / package, code / package)
    (code / "templates").symlink_to(instance.code / "templates")
    monkeypatch.setattr(
        "tests.support.instance.MANAGE", [sys.executable, shutil.copy(instance.code / "manage.py", code)]
    )
    instance.env["PYTHONPATH"] = str(instance.code)
    (code / "recommender/engine/skills/popular.py").write_text(MODEL)
    build = code / "recommender/engine/skills/build.py"
    source = build.read_text().replace("skills import cooccurrence", "skills import popular, cooccurrence")
    build.write_text(source.replace("cosine.Cosine\n", "cosine.Cosine\n    popular: popular.Popular\n"))

    baskets = [["SQL", "Python", "Excel"]] * 10 + [["Excel"]] * 2
    profiles = [{"id": f"user-{number}", "skills": skills} for number, skills in enumerate(baskets)]
    (tmp_path / "profiles.json").write_text(json.dumps(profiles))
    instance.run("ingest", "profiles", "profiles.json")
    instance.run("rebuild", "skills")
    instance.serve(only="web")

    reply = instance.api("GET", "recommendations/skills/", skill="SQL", model="popular")
    assert [(row["name"], row["score"]) for row in reply["results"]] == [("Excel", 112), ("Python", 110)]
    assert "popular" in instance.run("evaluate", "skills").stdout
    assert "Added to every count." in instance.dashboard("builds/recommender/skills/settings/")
