"""Jobs that were added or edited since the build."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from recommender.engine.jobs.data import EventKind, Filters
from recommender.engine.jobs.user import UserContext
from tests.recommender.engine.jobs.boards import Board, Job, ask, ids, two_fields, visitor

MATCHING = ["ranker", "hybrid", "skills"]


@pytest.mark.parametrize("model", MATCHING)
def test_a_new_job_reaches_a_matching_list(model):
    recommender = two_fields().recommender(fresh=[Job(99, "Welder", ("Welding",), age=0)])
    assert ids(ask(recommender, model, visitor("Welding")))[0] == 99


@pytest.mark.parametrize("model", MATCHING)
def test_before_the_first_build_fresh_jobs_are_matched_by_skills(model):
    recommender = Board().recommender(fresh=two_fields().jobs)
    assert [job <= 20 for job in ids(ask(recommender, model, visitor("Triage")))] == [True] * 10


def test_before_the_first_build_a_view_shapes_the_list():
    recommender = Board().recommender(fresh=two_fields().jobs)
    assert all(22 <= job <= 40 for job in ids(ask(recommender, "ranker", visitor(did=[(EventKind.VIEW, 21)]))))


def test_an_edited_job_has_new_content_and_keeps_its_behaviour():
    board = Board([Job(1, skills=("Baking",), place="leeds"), Job(2, skills=("Baking",), place="leeds")])
    board.did(1, EventKind.VIEW, [1]).did(2, EventKind.VIEW, [1])
    recommender = board.recommender(fresh=[Job(1, skills=("Welding",), place="york")])
    assert ids(ask(recommender, "skills", visitor("Baking"))) == [2]
    assert ids(ask(recommender, "skills", visitor("Welding"))) == [1]
    page = ask(recommender, "popular", UserContext(), filters=Filters(places=(" york ",)))
    assert [(item.job, item.score) for item in page] == [(1, 2)]


@pytest.mark.parametrize("model", MATCHING)
def test_a_job_that_was_closed_at_the_build_can_be_reopened(model):
    board = Board([Job(1, skills=("Welding",), closes_in=-1)])
    assert ids(ask(board.recommender(fresh=[Job(1, skills=("Welding",))]), model, visitor("Welding"))) == [1]


def test_threads_get_the_lists_that_one_thread_gets():
    board = two_fields()
    recommender = board.recommender(fresh=[Job(99, "Nurse", ("Triage",))])
    contexts = [board.user(user) for user in range(1, 41)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda context: ask(recommender, "ranker", context), contexts))
    assert together == [ask(recommender, "ranker", context) for context in contexts]
