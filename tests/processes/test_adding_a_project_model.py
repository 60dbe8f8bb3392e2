"""Follows "Adding a model" in docs/projects.md, in a copy of the code."""

import json
import re
import shutil

from tests.projects.drawings import public
from tests.support import instance as instances

SCRIPT = """
import json, os
from django.test import Client
from recommender.builds.settings import change_settings
from recommender.training.rebuild import rebuild

client = Client(headers={"host": "localhost", "authorization": "Bearer " + os.environ["KEY"]})

def similar(**query):
    reply = client.get("/api/v1/recommendations/projects/", {"project": "half", "limit": 1, **query}).json()
    print(json.dumps([reply["model"], reply["results"][0]["id"]]))

similar()
assert rebuild("projects").status == "ready"
similar(model="popular")
change_settings("projects", overrides={"popular.views_per_star": 100}, default_model="popular", by=None)
rebuild("projects")
similar()
"""


def test_a_file_and_a_line_add_a_model_to_builds_the_api_and_the_settings(instance, monkeypatch):
    projects = [
        public("half", "Half adder"),
        public("full", "Full adder"),
        public("viewed", "Latch", views=50),
        public("starred", "Counter", stars=2),
    ]
    (file := instance.folder / "projects.json").write_text(json.dumps(projects))
    instance.run("ingest", "projects", file)
    instance.run("rebuild", "projects")

    manual = (instance.code / "docs" / "projects.md").read_text("utf-8").partition("## Adding a model")[2]
    model, line = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    copy = instance.folder / "code"
    shutil.copytree(instance.code / "recommender", copy / "recommender")
    package = copy / "recommender" / "engine" / "projects"
    (package / "popular.py").write_text(model, "utf-8")
    build = (package / "build.py").read_text("utf-8")
    build = build.replace("    topics: TopicsModel\n", f"    topics: TopicsModel\n    {line}")
    build = build.replace("\nDEFAULT_MODEL", "from .popular import PopularModel\nDEFAULT_MODEL")
    (package / "build.py").write_text(build, "utf-8")
    monkeypatch.setattr(instances, "MANAGE", [instances.MANAGE[0], shutil.copy(instances.MANAGE[1], copy)])
    instance.env.update(PYTHONPATH=str(instance.code), KEY=instance.key)

    output = instance.run("shell", "--no-imports", "-c", SCRIPT).stdout

    on_the_old_build, rebuilt, with_settings = map(json.loads, output.splitlines())
    assert on_the_old_build == ["content", "full"]
    assert rebuilt == ["popular", "viewed"]
    assert with_settings == ["popular", "starred"]
