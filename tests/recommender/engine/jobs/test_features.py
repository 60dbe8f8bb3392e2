"""Each feature is found by its name."""

import math

import pytest

from recommender.engine.jobs.data import EventKind, Filters, ListRequest, Nearby
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.ranking.scorer import FIXED
from recommender.engine.jobs.retrieval.retriever import Evidence
from tests.recommender.engine.jobs.boards import NOW, Board, Job, visitor

WELDER, BAKER, NURSE = 2, 3, 4


@pytest.fixture(scope="module")
def recommender():
    jobs = [
        Job(1, "Welder", ("Welding",), "Acme", place="leeds", salary=999),
        Job(WELDER, "Welder", ("Welding", "Excel"), "Yard", place="york", age=3, salary=1999),
        Job(BAKER, "Baker", ("Baking",), "Acme", place="leeds", age=0),
        Job(NURSE, "Nurse", ("Triage",), "Clinic", place="hull"),
    ]
    board = Board(jobs).did(7, EventKind.APPLY, [1, WELDER], 2).did(8, EventKind.VIEW, [1, WELDER], 0.5)
    return board.recommender()


def matrix_for(recommender, user):
    ranker, index = recommender.build.ranker, recommender.index
    evidence = Evidence(Query(index, user, ListRequest(NOW, 10)), ranker.graph, ranker.retriever)
    return Features(evidence, index.rows_of([WELDER, BAKER, NURSE])).matrix


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("history.all_title", [1, 0, 0]),
        ("history.recent_company", [0, 1, 0]),
        ("history.closest_place/best", [0, 1, 0]),
        ("skills.shared", [0, 0, 1]),
        ("walk.support", [math.log(1 + 10 * 2), 0, 0]),
        ("search.match", [0, 1, 0]),
        ("preferences.place", [1, 0, 0]),
        ("preferences.kind", [0, 0, 0]),
        ("popularity.users_day", [math.log(2), 0, 0]),
        ("popularity.users_ever", [math.log(3), 0, 0]),
        ("popularity.applicants_ever", [math.log(2), 0, 0]),
        ("popularity.none", [0, 1, 1]),
        ("job.age", [math.log(4), 0, math.log(21)]),
        ("job.skills", [math.log(3), math.log(2), math.log(2)]),
        ("gap.salary", [math.log(2), 0, 0]),
        ("user.jobs", [math.log(2)] * 3),
        ("user.applied", [1, 1, 1]),
    ],
)
def test_a_feature_has_the_value_that_its_name_says(recommender, name, expected):
    user = visitor(
        "Triage", did=[(EventKind.APPLY, 1)], searched=["baker"], preferences=Filters(near=Nearby(unknown=(" york ",)))
    )
    assert matrix_for(recommender, user).of(name) == pytest.approx(expected, abs=1e-3)


def test_every_user_gets_the_same_features_each_with_a_name_of_its_own(recommender):
    stranger = matrix_for(recommender, visitor())
    known = matrix_for(recommender, visitor("Baking", did=[(EventKind.VIEW, 1)]))
    assert stranger.names == known.names
    assert len(set(known.names)) == len(known.names) == len(known.values) == 153


def test_every_fixed_weight_names_a_feature(recommender):
    assert set(FIXED.weights) <= set(matrix_for(recommender, visitor()).names)
