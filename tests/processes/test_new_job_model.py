"""Adding a job model is one file, and its line and import in the registry."""

import json
import shutil
import sys

MODEL = """
from dataclasses import dataclass

from recommender.engine.arrays import Floats
from recommender.engine.config import setting
from recommender.engine.jobs.data import Reason
from recommender.engine.jobs.query import ScoredRow


@dataclass(frozen=True)
class PayConfig:
    unit: int = setting(1000, "The pay that scores 1.", low=1, high=10**6)


@dataclass(frozen=True)
class PayModel:
    Config = PayConfig
    scores: Floats

    @classmethod
    def fit(cls, data, segment, log, config):
        return cls(data.jobs.salaries / config.unit)

    def rank(self, query, config):
        for rows in query.allowed_among((-self.scores).argsort()):
            yield from (ScoredRow(row, self.scores[row], Reason.OPEN, "pay") for row in rows)
"""


def test_a_new_model_is_built_served_evaluated_and_has_settings(instance, tmp_path, monkeypatch):
    code = tmp_path / "code"
    for package in "config", "recommender":  # `serve` runs the code that is beside `config`
        shutil.copytree(instance.code / package, code / package)
    (code / "templates").symlink_to(instance.code / "templates")
    manage = shutil.copy(instance.code / "manage.py", code)
    monkeypatch.setattr("tests.support.instance.MANAGE", [sys.executable, manage])
    instance.env["PYTHONPATH"] = str(instance.code)
    (code / "recommender/engine/jobs/baselines/pay.py").write_text(MODEL)
    registry = code / "recommender/engine/jobs/baselines/registry.py"
    source = registry.read_text().replace("import applications,", "import applications, pay,")
    registry.write_text(source.replace("PopularModel\n", "PopularModel\n    pay: pay.PayModel\n"))

    salaries = {"cook": 20_000, "pilot": 90_000, "nurse": 30_000}
    jobs = [{"id": job, "title": job, "salary_max": pay, "salary_period": "year"} for job, pay in salaries.items()]
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    instance.run("ingest", "jobs", "jobs.json")
    events = [{"user": "ann", "kind": "apply", "job": "nurse"}]
    events += [{"user": user, "kind": "view", "job": job} for user in ("bea", "cy") for job in ("cook", "pilot")]
    (tmp_path / "events.json").write_text(json.dumps(events))
    instance.run("ingest", "events", "events.json")
    instance.run("rebuild", "jobs")
    instance.serve(only="web")

    reply = instance.api("GET", "recommendations/jobs/", user="ann", model="pay")
    assert [(row["id"], row["score"]) for row in reply["results"]] == [("pilot", 90), ("cook", 20)]
    assert "The pay that scores 1." in instance.dashboard("builds/recommender/jobs/settings/")
    assert "pay" in instance.run("evaluate", "jobs").stdout
