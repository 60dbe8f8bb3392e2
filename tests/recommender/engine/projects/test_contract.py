"""What every project model promises."""

import dataclasses
import json
import math

import numpy as np
import pytest

from recommender.engine import stored
from recommender.engine.projects.build import MODELS, Catalogue, ProjectBuild, ProjectSettings
from recommender.engine.projects.data import Document, Query

SETTINGS = ProjectSettings()
SUBJECTS = ["adder carry sum ripple", "counter clock flipflop reset", "display segment digit decoder"]
DOCUMENTS = [
    Document(row, f"{SUBJECTS[row % 3].split()[0]} v{row}", SUBJECTS[row % 3], design=row) for row in range(1, 61)
]
ADDER = DOCUMENTS[2]

pytestmark = pytest.mark.parametrize("model", MODELS)


@pytest.fixture(scope="module")
def build():
    return ProjectBuild.fit(DOCUMENTS, SETTINGS)


def listed(catalogue, model, document=ADDER, limit=10, barred=()):
    return [pick.project for pick in catalogue.similar(model, Query(document, limit, barred), SETTINGS)]


@pytest.mark.parametrize("documents", [[], [ADDER], [Document(1), Document(2, "the")]])
def test_little_or_no_data_is_no_failure(model, documents, tmp_path):
    build = ProjectBuild.fit(documents, SETTINGS)
    build.check()
    stored.save(build, tmp_path)
    assert json.loads(json.dumps(build.summary()))["projects"] == len(documents)
    assert listed(Catalogue(stored.load(ProjectBuild, tmp_path)), model) == []


def test_a_list_holds_distinct_projects_of_the_same_subject_best_first(model, build):
    picks = Catalogue(build).similar(model, Query(ADDER, 10), SETTINGS)
    assert len({pick.project for pick in picks} - {ADDER.id}) == 10
    assert all(pick.project % 3 == 0 and math.isfinite(pick.score) for pick in picks)
    assert [pick.score for pick in picks] == sorted((pick.score for pick in picks), reverse=True)


@pytest.mark.parametrize("unknown", [None, 999])
def test_a_draft_or_a_project_that_the_build_lacks_has_neighbours(model, build, unknown):
    found = listed(Catalogue(build), model, Document(unknown, "adder", "ripple carry"))
    assert [project % 3 for project in found] == [0] * 10


def test_a_query_with_nothing_in_it_finds_nothing(model, build):
    assert listed(Catalogue(build), model, Document(name="Untitled")) == []


def test_barred_changed_and_copied_projects_give_way_to_others(model, build):
    barred, changed, copied, *_ = listed(Catalogue(build), model)
    asked = dataclasses.replace(ADDER, design=copied)
    found = listed(Catalogue(build, changed=[changed]), model, asked, barred=[barred])
    assert len(found) == 10
    assert not {barred, changed, copied} & set(found)


def test_an_edited_project_is_found_by_what_it_now_says(model, build):
    catalogue = Catalogue(build, [dataclasses.replace(ADDER, id=1, design=1)])
    assert listed(catalogue, model, limit=20).count(1) == 1
    assert 1 not in listed(catalogue, model, DOCUMENTS[3], limit=18)


def test_the_same_input_gives_the_same_lists_also_after_saving(model, build, tmp_path):
    stored.save(ProjectBuild.fit(DOCUMENTS, SETTINGS), tmp_path)
    again = Catalogue(stored.load(ProjectBuild, tmp_path))
    assert again.similar(model, Query(ADDER, 30), SETTINGS) == Catalogue(build).similar(
        model, Query(ADDER, 30), SETTINGS
    )


def test_a_number_that_is_not_finite_fails_the_check(model):
    build = ProjectBuild.fit(DOCUMENTS[:3], SETTINGS)
    numbers = {"content": build.content.rows.vectors.matrix.data, "topics": build.topics.rows.texts.mixtures}
    numbers[model][0] = np.nan
    with pytest.raises(stored.BrokenBuild, match="not finite"):
        build.check()
