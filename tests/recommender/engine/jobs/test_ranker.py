"""What shapes the ranker's list, and the reasons that it gives."""

from dataclasses import replace

import pytest

from recommender.engine.jobs.data import EventKind, Filters, Nearby, Reason
from recommender.engine.jobs.user import UserContext
from tests.recommender.engine.jobs.boards import Board, Job, ask, ids, two_fields, visitor

TRADES = {"Welder": "Welding", "Baker": "Baking", "Nurse": "Triage"}
BAKERS = range(301, 601)


@pytest.fixture(scope="module")
def recommender():
    """900 jobs and no events, which is too many to look at whole. Every thirtieth is in York."""
    jobs = [
        Job(job, title, (skill,), f"Firm{job}", place="leeds" if job % 30 else "york", age=job % 7)
        for trade, (title, skill) in enumerate(TRADES.items())
        for job in range(300 * trade + 1, 300 * trade + 301)
    ]
    return Board(jobs).recommender()


@pytest.mark.parametrize(
    ("context", "reason"),
    [
        (visitor("Baking"), (Reason.SKILLS, None, "")),
        (visitor(did=[(EventKind.VIEW, 301)]), (Reason.LIKE_VIEWED, 301, "")),
        (visitor(did=[(EventKind.SAVE, 301), (EventKind.VIEW, 301)]), (Reason.LIKE_SAVED, 301, "")),
        (visitor(did=[(EventKind.SAVE, 301), (EventKind.UNSAVE, 301)]), (Reason.LIKE_VIEWED, 301, "")),
        (visitor(did=[(EventKind.APPLY, 301), (EventKind.VIEW, 1)]), (Reason.LIKE_APPLIED, 301, "")),
        (visitor(searched=["dentist", "bakers"]), (Reason.SEARCH, None, "bakers")),
    ],
)
def test_each_kind_of_evidence_leads_to_fitting_jobs_and_is_named(recommender, context, reason):
    page = ask(recommender, "ranker", context)
    assert all(item.job in BAKERS for item in page)
    assert {(item.reason, item.reason_job, item.search) for item in page} == {reason}


@pytest.mark.parametrize(("dismissed", "expected"), [(1, [4, 2]), (3, [2, 4])])
def test_a_dismissal_moves_jobs_like_it_down(dismissed, expected):
    board = Board([Job(job, "Welder" if job < 3 else "Fitter", ("Welding",)) for job in range(1, 5)])
    context = visitor("Welding", did=[(EventKind.DISMISS, dismissed)])
    assert ids(ask(board.recommender(), "ranker", context, shown=[1, 3])) == expected


def test_a_dismissal_that_is_taken_back_leaves_no_trace(recommender):
    undone = visitor("Welding", "Baking", did=[(EventKind.DISMISS, 1), (EventKind.UNDISMISS, 1)])
    assert ask(recommender, "ranker", undone) == ask(recommender, "ranker", visitor("Welding", "Baking"))


def test_a_preferred_place_comes_first_but_is_no_cut(recommender):
    preferences = Filters(near=Nearby(unknown=(" york ",)))
    listed = ids(ask(recommender, "ranker", visitor("Baking", preferences=preferences), limit=15))
    assert sorted(listed[:10]) == list(range(330, 601, 30))
    assert all(job in BAKERS for job in listed)
    assert {(item.job % 30, item.reason) for item in ask(recommender, "ranker", visitor(preferences=preferences))} == {
        (0, Reason.PREFERENCES)
    }


def test_a_stranger_on_the_first_day_gets_the_newest_jobs(recommender):
    assert {(item.job % 7, item.reason) for item in ask(recommender, "ranker", UserContext())} == {(0, Reason.NEW)}


def test_a_good_match_gets_in_under_a_title_that_was_not_searched_for():
    jobs = [Job(job, "Data Analyst", ("Excel",)) for job in range(1, 20)] + [
        Job(20, "Insight Officer", ("SQL", "Python"))
    ]
    context = visitor("SQL", "Python", searched=["data analyst"])
    assert 20 in ids(ask(Board(jobs).recommender(), "ranker", context))


def test_a_job_in_the_same_occupation_is_found_without_a_shared_skill():
    jobs = [Job(job, "Ward Nurse", ("Triage", "Wound Care")) for job in range(1, 4)]
    jobs += [Job(4, "Ward Nurse", ("Wound Care",)), *(Job(job, "Baker", ("Baking",), age=1) for job in range(5, 20))]
    fourth = ask(Board(jobs).recommender(), "ranker", visitor("Triage"))[3]
    assert (fourth.job, fourth.reason) == (4, Reason.RELATED_SKILLS)


@pytest.mark.parametrize(("shared", "reason"), [("company", Reason.SAME_COMPANY), ("place", Reason.SAME_PLACE)])
def test_a_job_that_shares_only_a_company_or_a_place_is_not_called_alike(shared, reason):
    jobs = [replace(Job(1, "Welder"), **{shared: "acme"}), replace(Job(2, "Cook"), **{shared: "acme"}), Job(3, "Pilot")]
    first = ask(Board(jobs).recommender(), "ranker", visitor(did=[(EventKind.VIEW, 1)]))[0]
    assert (first.job, first.reason, first.reason_job) == (2, reason, 1)


def unrelated_jobs(count=6):
    return Board([Job(job, chr(0x4E00 + job)) for job in range(1, count + 1)])


@pytest.mark.parametrize(
    ("kind", "others", "reason"),
    [
        (EventKind.APPLY, 2, Reason.OPEN),
        (EventKind.APPLY, 3, Reason.SIMILAR_APPLICANTS),
        (EventKind.VIEW, 3, Reason.SIMILAR_VIEWERS),
    ],
)
def test_a_reason_speaks_of_other_people_only_when_there_are_several(kind, others, reason):
    board = unrelated_jobs().did(9, kind, [1])
    for user in range(others):
        board.did(user, kind, [1, 2])
    first = ask(board.recommender(), "ranker", board.user(9))[0]
    assert (first.job, first.reason) == (2, reason)


def test_a_new_user_follows_the_people_who_have_their_skills():
    board = unrelated_jobs()
    for user in range(7):
        board.did(user, EventKind.APPLY, [2 if user < 3 else 5]).profiles[user] = ["Welding" if user < 3 else "Baking"]
    first = ask(board.recommender(), "ranker", visitor("Welding"))[0]
    assert (first.job, first.reason) == (2, Reason.SIMILAR_PROFILES)


def test_crawlers_change_no_list():
    board = two_fields()
    board.jobs += [Job(job, f"Lottery {job}") for job in range(100, 220)]

    def lists():
        recommender = board.recommender()
        return [
            ask(recommender, model, context)
            for model in ("ranker", "popular")
            for context in (board.user(1), UserContext())
        ]

    before = lists()
    for crawler in range(500, 560):
        board.did(crawler, EventKind.VIEW, [1, 21, *range(100, 220)], 1.2)
    assert lists() == before


def test_recruiters_who_open_everything_count_for_less_than_a_few_like_people():
    board = unrelated_jobs(400).did(9, EventKind.VIEW, [1])
    for user in range(3):
        board.did(user, EventKind.VIEW, [1, 2])
    for recruiter in range(20, 30):
        for day in range(6):
            board.did(recruiter, EventKind.VIEW, [1, 3, *range(10 + 60 * day, 70 + 60 * day)], 6.2 - day)
    assert ids(ask(board.recommender(), "ranker", board.user(9)))[0] == 2
