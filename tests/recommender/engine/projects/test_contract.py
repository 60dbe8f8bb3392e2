"""What every project model promises."""

import dataclasses
import json
import math

import numpy as np
import pytest

from recommender.engine import stored
from recommender.engine.projects.build import MODELS, ProjectBuild, ProjectIndex, ProjectSettings
from recommender.engine.projects.data import Document, ProjectData, Query

SETTINGS = ProjectSettings()
SUBJECTS = ["adder carry sum ripple", "counter clock flipflop reset", "display segment digit decoder"]
DOCUMENTS = [
    Document(row, f"{SUBJECTS[row % 3].split()[0]} v{row}", SUBJECTS[row % 3], design=row) for row in range(1, 61)
]
ADDER = DOCUMENTS[2]

pytestmark = pytest.mark.parametrize("model", MODELS)


@pytest.fixture(scope="module")
def build():
    return ProjectBuild.fit(ProjectData(DOCUMENTS), SETTINGS)


def listed(index, model, document=ADDER, limit=10, excluded=()):
    return [result.id for result in index.similar(model, Query(document, limit, excluded), SETTINGS)]


@pytest.mark.parametrize("documents", [[], [ADDER], [Document(1), Document(2, "the")]])
def test_little_or_no_data_is_no_failure(model, documents, tmp_path):
    build = ProjectBuild.fit(ProjectData(documents), SETTINGS)
    build.check()
    stored.save(build, tmp_path)
    assert json.loads(json.dumps(build.summary()))["projects"] == len(documents)
    assert listed(ProjectIndex(stored.load(ProjectBuild, tmp_path)), model) == []


def test_a_list_holds_distinct_projects_of_the_same_subject_best_first(model, build):
    results = ProjectIndex(build).similar(model, Query(ADDER, 10), SETTINGS)
    assert len({result.id for result in results} - {ADDER.id}) == 10
    assert all(result.id % 3 == 0 and math.isfinite(result.score) for result in results)
    assert [result.score for result in results] == sorted((result.score for result in results), reverse=True)


@pytest.mark.parametrize("unknown", [None, 999])
def test_a_draft_or_a_project_that_the_build_lacks_has_neighbours(model, build, unknown):
    found = listed(ProjectIndex(build), model, Document(unknown, "adder", "ripple carry"))
    assert [project % 3 for project in found] == [0] * 10


def test_a_query_with_nothing_in_it_finds_nothing(model, build):
    assert listed(ProjectIndex(build), model, Document(name="Untitled")) == []


def test_excluded_changed_and_copied_projects_give_way_to_others(model, build):
    excluded, changed, copied, *_ = listed(ProjectIndex(build), model)
    query = dataclasses.replace(ADDER, design=copied)
    found = listed(ProjectIndex(build, changed=[changed]), model, query, excluded=[excluded])
    assert len(found) == 10
    assert not {excluded, changed, copied} & set(found)


def test_an_edited_project_is_found_by_what_it_now_says(model, build):
    index = ProjectIndex(build, [dataclasses.replace(ADDER, id=1, design=1)])
    assert listed(index, model, limit=20).count(1) == 1
    assert 1 not in listed(index, model, DOCUMENTS[3], limit=18)


def test_the_same_input_gives_the_same_lists_also_after_saving(model, build, tmp_path):
    stored.save(ProjectBuild.fit(ProjectData(DOCUMENTS), SETTINGS), tmp_path)
    again = ProjectIndex(stored.load(ProjectBuild, tmp_path))
    assert again.similar(model, Query(ADDER, 30), SETTINGS) == ProjectIndex(build).similar(
        model, Query(ADDER, 30), SETTINGS
    )


def test_a_number_that_is_not_finite_fails_the_check(model):
    build = ProjectBuild.fit(ProjectData(DOCUMENTS[:3]), SETTINGS)
    getattr(build, model).rows.popularity[0] = np.nan
    with pytest.raises(stored.BrokenBuild, match=f"{model} model .* not finite"):
        build.check()
