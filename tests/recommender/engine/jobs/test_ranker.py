"""What shapes the ranker's list, and the reasons that it gives."""

from dataclasses import replace

import pytest

from recommender.engine.jobs.data import Filters, Kind, Why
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
    ("person", "reason"),
    [
        (visitor("Baking"), (Why.SKILLS, None, "")),
        (visitor(did=[(Kind.VIEW, 301)]), (Why.LIKE_VIEWED, 301, "")),
        (visitor(did=[(Kind.SAVE, 301), (Kind.VIEW, 301)]), (Why.LIKE_SAVED, 301, "")),
        (visitor(did=[(Kind.SAVE, 301), (Kind.UNSAVE, 301)]), (Why.LIKE_VIEWED, 301, "")),
        (visitor(did=[(Kind.APPLY, 301), (Kind.VIEW, 1)]), (Why.LIKE_APPLIED, 301, "")),
        (visitor(searched=["dentist", "bakers"]), (Why.SEARCH, None, "bakers")),
    ],
)
def test_each_kind_of_evidence_leads_to_fitting_jobs_and_is_named(recommender, person, reason):
    picks = ask(recommender, "ranker", person)
    assert all(pick.job in BAKERS for pick in picks)
    assert {(pick.why, pick.like, pick.query) for pick in picks} == {reason}


@pytest.mark.parametrize(("dismissed", "expected"), [(1, [4, 2]), (3, [2, 4])])
def test_a_dismissal_moves_jobs_like_it_down(dismissed, expected):
    board = Board([Job(job, "Welder" if job < 3 else "Fitter", ("Welding",)) for job in range(1, 5)])
    person = visitor("Welding", did=[(Kind.DISMISS, dismissed)])
    assert ids(ask(board.recommender(), "ranker", person, barred=[1, 3])) == expected


def test_a_dismissal_that_is_taken_back_leaves_no_trace(recommender):
    undone = visitor("Welding", "Baking", did=[(Kind.DISMISS, 1), (Kind.UNDISMISS, 1)])
    assert ask(recommender, "ranker", undone) == ask(recommender, "ranker", visitor("Welding", "Baking"))


def test_a_wished_place_comes_first_but_is_no_cut(recommender):
    wishes = Filters(places=(" york ",))
    listed = ids(ask(recommender, "ranker", visitor("Baking", wishes=wishes), limit=15))
    assert sorted(listed[:10]) == list(range(330, 601, 30))
    assert all(job in BAKERS for job in listed)
    assert {(pick.job % 30, pick.why) for pick in ask(recommender, "ranker", visitor(wishes=wishes))} == {
        (0, Why.WISHES)
    }


def test_a_stranger_on_the_first_day_gets_the_newest_jobs(recommender):
    assert {(pick.job % 7, pick.why) for pick in ask(recommender, "ranker", UserContext())} == {(0, Why.NEW)}


def test_a_good_match_gets_in_under_a_title_that_was_not_searched_for():
    jobs = [Job(job, "Data Analyst", ("Excel",)) for job in range(1, 20)] + [
        Job(20, "Insight Officer", ("SQL", "Python"))
    ]
    person = visitor("SQL", "Python", searched=["data analyst"])
    assert 20 in ids(ask(Board(jobs).recommender(), "ranker", person))


def test_a_job_in_the_same_line_of_work_is_found_without_a_shared_skill():
    jobs = [Job(job, "Ward Nurse", ("Triage", "Wound Care")) for job in range(1, 4)]
    jobs += [Job(4, "Ward Nurse", ("Wound Care",)), *(Job(job, "Baker", ("Baking",), age=1) for job in range(5, 20))]
    fourth = ask(Board(jobs).recommender(), "ranker", visitor("Triage"))[3]
    assert (fourth.job, fourth.why) == (4, Why.RELATED_SKILLS)


@pytest.mark.parametrize(("shared", "why"), [("company", Why.SAME_COMPANY), ("place", Why.SAME_PLACE)])
def test_a_job_that_shares_only_a_company_or_a_place_is_not_called_alike(shared, why):
    jobs = [replace(Job(1, "Welder"), **{shared: "acme"}), replace(Job(2, "Cook"), **{shared: "acme"}), Job(3, "Pilot")]
    first = ask(Board(jobs).recommender(), "ranker", visitor(did=[(Kind.VIEW, 1)]))[0]
    assert (first.job, first.why, first.like) == (2, why, 1)


def unrelated_jobs(count=6):
    return Board([Job(job, chr(0x4E00 + job)) for job in range(1, count + 1)])


@pytest.mark.parametrize(
    ("kind", "others", "why"),
    [(Kind.APPLY, 2, Why.OPEN), (Kind.APPLY, 3, Why.SIMILAR_APPLICANTS), (Kind.VIEW, 3, Why.SIMILAR_VIEWERS)],
)
def test_a_reason_speaks_of_other_people_only_when_there_are_several(kind, others, why):
    board = unrelated_jobs().did(9, kind, [1])
    for user in range(others):
        board.did(user, kind, [1, 2])
    first = ask(board.recommender(), "ranker", board.person(9))[0]
    assert (first.job, first.why) == (2, why)


def test_a_new_user_follows_the_people_who_have_their_skills():
    board = unrelated_jobs()
    for user in range(7):
        board.did(user, Kind.APPLY, [2 if user < 3 else 5]).profiles[user] = ["Welding" if user < 3 else "Baking"]
    first = ask(board.recommender(), "ranker", visitor("Welding"))[0]
    assert (first.job, first.why) == (2, Why.SIMILAR_PROFILES)


def test_crawlers_change_no_list():
    board = two_fields()
    board.jobs += [Job(job, f"Lottery {job}") for job in range(100, 220)]

    def lists():
        recommender = board.recommender()
        return [
            ask(recommender, model, person)
            for model in ("ranker", "popular")
            for person in (board.person(1), UserContext())
        ]

    before = lists()
    for crawler in range(500, 560):
        board.did(crawler, Kind.VIEW, [1, 21, *range(100, 220)], 1.2)
    assert lists() == before


def test_recruiters_who_open_everything_count_for_less_than_a_few_like_people():
    board = unrelated_jobs(400).did(9, Kind.VIEW, [1])
    for user in range(3):
        board.did(user, Kind.VIEW, [1, 2])
    for recruiter in range(20, 30):
        for day in range(6):
            board.did(recruiter, Kind.VIEW, [1, 3, *range(10 + 60 * day, 70 + 60 * day)], 6.2 - day)
    assert ids(ask(board.recommender(), "ranker", board.person(9)))[0] == 2
