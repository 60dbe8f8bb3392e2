"""What every job model promises."""

import math
from dataclasses import replace

import pytest

from recommender.engine import stored
from recommender.engine.jobs.build import MODELS, JobBuild
from recommender.engine.jobs.data import EventKind, Filters
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.user import UserContext
from tests.recommender.engine.jobs.boards import LEARNING, Board, Job, ask, ids, table, two_fields, visitor

pytestmark = pytest.mark.parametrize("model", MODELS)
FILLED = ("ranker", "hybrid")


@pytest.fixture(scope="module")
def board():
    return two_fields()


@pytest.fixture(scope="module")
def build(board):
    return JobBuild.fit(board.data(), LEARNING)


@pytest.fixture(scope="module")
def loaded(board, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    stored.save(JobBuild.fit(board.data(), LEARNING), folder)
    return stored.load(JobBuild, folder)


def test_no_data_gives_an_empty_list(model):
    assert ask(Board().recommender(), model, visitor("Python", did=[(EventKind.VIEW, 1)], searched=["nurse"])) == []


@pytest.mark.parametrize("interactions", [0, 1, 3])
def test_next_to_no_events_give_finite_scores_and_full_lists(model, interactions):
    board = Board([Job(job) for job in range(1, 13)])
    for user in range(1, interactions + 1):
        board.did(user, EventKind.VIEW, [user])
    page = ask(board.recommender(settings=LEARNING), model, board.user(1))
    assert all(math.isfinite(item.score) for item in page)
    assert len(page) == {"ranker": 10, "hybrid": 10, "popular": interactions}.get(model, 0)


def test_one_job(model):
    page = ask(Board([Job(7, skills=("SQL",))]).recommender(), model, visitor("SQL"))
    assert ids(page) == ([7] if model in (*FILLED, "skills") else [])


def test_unknown_ids_change_nothing(model, board, build):
    context = board.user(1)
    odd = replace(context, skills={**context.skills, 10**7: ""})
    recommender = JobRecommender(build)
    assert ids(ask(recommender, model, odd, shown=[999], closed=[998])) == ids(ask(recommender, model, context))
    lost = replace(visitor(did=[(EventKind.APPLY, 999)]), id=999)
    assert ids(ask(recommender, model, lost)) == ids(ask(recommender, model, UserContext()))


def test_jobs_are_distinct_and_scores_never_rise(model, board, build):
    page = ask(JobRecommender(build), model, board.user(1), limit=100)
    scores = [item.score for item in page]
    assert len(set(ids(page))) == len(page) > 0
    assert scores == sorted(scores, reverse=True)


def test_the_same_data_gives_the_same_list_after_saving_and_loading(model, board, build, loaded):
    loaded.check()
    fresh = table([Job(50, "Nurse", ("Triage",)), Job(2, "Baker")])
    context = board.user(1)
    assert ask(JobRecommender(loaded, fresh), model, context) == ask(JobRecommender(build, fresh), model, context)


def test_shown_and_closed_jobs_stay_out(model, board, build):
    context = board.user(1)
    first, second, third = ids(ask(JobRecommender(build), model, context))[:3]
    recommender = JobRecommender(build, table([Job(third, skills=("Triage",), closes_in=-1)]))
    listed = ids(ask(recommender, model, context, limit=100, shown=[first], closed=[second]))
    assert listed
    assert not {first, second, third} & set(listed)


def test_a_filter_that_nothing_passes_gives_nothing(model, board, build):
    assert ask(JobRecommender(build), model, board.user(1), filters=Filters(places=(" mars ",))) == []
