"""The published models, on examples that can be worked by hand."""

import math
from collections import Counter

import pytest

from recommender.engine.jobs.data import EventKind, Reason
from recommender.engine.jobs.user import UserContext
from tests.recommender.engine.jobs.boards import (
    NURSING,
    Board,
    Job,
    ask,
    ids,
    settings_with,
    two_fields,
    visitor,
)


def test_skills_is_the_cosine_of_tf_idf_over_tags_and_text():
    board = Board(
        [Job(1, skills=("Python", "SQL"), mentions=("Python",)), Job(2, skills=("SQL",)), Job(3, skills=("Triage",))]
    )
    python, sql = math.log(4 / 2) + 1, math.log(4 / 3) + 1
    context = math.hypot(python, sql)
    page = ask(board.recommender(), "skills", visitor("Python", "SQL"))
    assert ids(page) == [1, 2]
    assert page[0].score == pytest.approx((2 * python**2 + sql**2) / context / math.hypot(2 * python, sql))
    assert page[1].score == pytest.approx(sql / context)


@pytest.mark.parametrize(("days_ago", "expected"), [(1, [3]), (15, [])])
def test_applications_follows_a_recent_fellow_applicant(days_ago, expected):
    board = (
        Board([Job(job) for job in range(1, 5)])
        .did(1, EventKind.APPLY, [1, 2, 3], days_ago)
        .did(2, EventKind.APPLY, [1, 2])
    )
    page = ask(board.recommender(), "applications", board.user(2))
    assert ids(page) == expected
    assert [item.score for item in page] == pytest.approx([2 / math.sqrt(6)] * len(expected))


@pytest.mark.parametrize(("fellows", "reason"), [(1, Reason.OPEN), (2, Reason.OPEN), (3, Reason.SIMILAR_APPLICANTS)])
def test_applications_speaks_of_other_people_only_when_there_are_several(fellows, reason):
    board = Board([Job(1), Job(2)]).did(9, EventKind.APPLY, [1])
    for user in range(fellows):
        board.did(user, EventKind.APPLY, [1, 2])
    assert [item.reason for item in ask(board.recommender(), "applications", board.user(9))] == [reason]


def test_views_leaves_out_people_with_too_few_or_too_many_views_but_hybrid_serves_them():
    board = two_fields()
    board.jobs += [Job(100, "Dentist (General)"), *(Job(job) for job in range(101, 152))]
    board.did(98, EventKind.VIEW, [100]).did(99, EventKind.VIEW, range(101, 152))
    recommender = board.recommender()
    assert recommender.build.baselines.views.viewers.sum() == 40 * 9
    for user in (98, 99):
        assert ask(recommender, "views", board.user(user)) == []
        assert len(ask(recommender, "hybrid", board.user(user))) == 10


def test_views_keeps_to_titles_like_those_viewed():
    board = two_fields()
    recommender, context = board.recommender(), board.user(1)
    listed = ids(ask(recommender, "views", context, settings=settings_with(views__title_similarity=0.8)))
    assert listed
    assert set(listed) <= set(NURSING) - set(context.events.jobs)
    assert ask(recommender, "views", context, settings=settings_with(views__title_similarity=1)) == []


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ({}, {"applications": 3, "views": 2, "skills": 1}),
        ({"applications": 0.01, "views": 0.01, "skills": 0.04}, {"applications": 1, "views": 1, "skills": 4}),
    ],
)
def test_hybrid_shares_the_places_by_rate(shares, expected):
    board = two_fields()
    page = ask(board.recommender(), "hybrid", board.user(1), limit=6, hybrid_shares=shares)
    assert Counter(item.source for item in page) == expected


def test_popular_counts_people_not_hits():
    board = Board([Job(1), Job(2), Job(3)]).did(9, EventKind.VIEW, [1] * 200)
    for user in range(5):
        board.did(user, EventKind.VIEW, [2])
    page = ask(board.recommender(), "popular", UserContext())
    assert [(item.job, item.score, item.reason) for item in page] == [(2, 5, Reason.POPULAR), (1, 1, Reason.OPEN)]
