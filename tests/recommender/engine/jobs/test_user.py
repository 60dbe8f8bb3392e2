"""A user's state with a job."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.jobs.data import EventKind, Reason
from recommender.engine.jobs.index.interactions import CrawlersConfig, InteractionLog
from recommender.engine.jobs.user import JobState
from tests.recommender.engine.jobs.boards import NOW, Board, Job, ask, ids, two_fields, visitor


def story(kinds, job=1):
    return [(EventKind[kind.upper()], job) for kind in kinds.split()]


@pytest.fixture(scope="module")
def recommender():
    return two_fields().recommender()


@pytest.mark.parametrize(
    ("kinds", "marks"),
    [
        ("view", ""),
        ("hire", "applied hired"),
        ("save unsave", ""),
        ("save dismiss", "saved dismissed"),
        ("save dismiss undismiss", "saved"),
        ("dismiss save undismiss", "saved"),
        ("apply dismiss", "dismissed applied"),
        ("apply unsave undismiss", "applied"),
    ],
)
def test_events_leave_a_job_with_these_marks(kinds, marks):
    state = visitor(did=story(kinds)).state
    assert [name for name, jobs in state._asdict().items() if jobs == [1]] == marks.split()


@given(
    st.lists(st.tuples(st.integers(1, 3), st.sampled_from([EventKind.DISMISS, EventKind.UNDISMISS, EventKind.VIEW])))
)
def test_a_job_is_dismissed_when_the_last_word_on_it_was_a_dismissal(events):
    last_word = {job: kind for job, kind in events if kind != EventKind.VIEW}
    assert set(JobState.of(events).dismissed) == {job for job, kind in last_word.items() if kind == EventKind.DISMISS}


@pytest.mark.parametrize("before", ["", "view", "save", "apply"])
def test_an_undone_dismissal_leaves_the_list_as_it_was(recommender, before):
    did = story(before) + story("view", job=21)
    undone = visitor(did=did + story("dismiss undismiss"))
    assert ask(recommender, "ranker", undone) == ask(recommender, "ranker", visitor(did=did))


def test_a_hire_without_an_application_counts_as_one(recommender):
    hired = ask(recommender, "ranker", visitor(did=story("hire")), limit=100)
    assert hired == ask(recommender, "ranker", visitor(did=story("apply")), limit=100)
    assert 1 not in ids(hired)


def test_an_application_from_before_the_latest_events_still_counts_as_one(recommender):
    first = ask(recommender, "ranker", visitor(did=story("apply" + " view" * 150)))[0]
    assert (first.reason, first.reason_job) == (Reason.LIKE_APPLIED, 1)


def test_a_build_counts_a_hire_without_an_application_as_one():
    board = Board([Job(1, "Baker", ("Baking",))])
    board.events = [(1, 1, EventKind.HIRE, NOW - 60), (2, 1, EventKind.APPLY, NOW - 50), (2, 1, EventKind.HIRE, NOW)]

    log = InteractionLog.of(board.data(), CrawlersConfig())

    assert log.users[log.applications.users].tolist() == [1, 2]
