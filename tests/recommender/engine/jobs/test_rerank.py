"""The rules of a list, for the two models that must always fill one."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine.jobs.data import DAY, EventKind, ExclusionReason, Filters, ListRequest
from recommender.engine.jobs.user import UserContext
from tests.recommender.engine.jobs.boards import (
    LEARNING,
    NOW,
    NURSING,
    SETTINGS,
    SOFTWARE,
    Board,
    Job,
    ask,
    ids,
    two_fields,
    visitor,
)

pytestmark = pytest.mark.parametrize("model", ["ranker", "hybrid"])
WELDER = visitor("Welding")


@pytest.fixture(scope="module")
def large():
    """1,500 jobs: the first 100 are for welders, and every hundredth is a part-time job in York."""
    jobs = [Job(job, f"Welder {job}", ("Welding",), place="leeds") for job in range(1, 101)]
    jobs += [Job(job, f"Baker {job}", ("Baking",), place="yorkshire", salary=job) for job in range(101, 1501)]
    jobs[99::100] = [replace(job, place="new york", kinds="|c=trades|t=part time|") for job in jobs[99::100]]
    return Board(jobs).recommender()


def test_a_job_that_expires_is_gone_and_the_list_is_refilled(model):
    recommender = Board([Job(1, skills=("Welding",), closes_in=1), *(Job(job) for job in range(2, 20))]).recommender()
    later = ids(recommender.recommend(model, WELDER, ListRequest(NOW + DAY, 10), SETTINGS))
    assert ids(ask(recommender, model, WELDER))[0] == 1
    assert len(later) == 10
    assert 1 not in later


def test_the_list_is_full_without_the_best_eight(model):
    recommender = Board([Job(job, skills=("Welding",) if job <= 8 else ()) for job in range(1, 31)]).recommender()
    listed = ids(ask(recommender, model, WELDER, shown=range(1, 9)))
    assert len(set(listed)) == 10
    assert min(listed) > 8


def test_each_list_is_mostly_from_the_users_own_field(model):
    board = two_fields()
    recommender = board.recommender(settings=LEARNING)
    for user in range(1, 41):
        own = NURSING if user <= 20 else SOFTWARE
        assert sum(job in own for job in ids(ask(recommender, model, board.user(user)))) >= 8


def test_opened_jobs_and_their_reposts_come_last(model):
    jobs = [Job(1, skills=("Welding",), advert="a"), Job(2, skills=("Welding",), advert="a"), Job(3), Job(4)]
    listed = ids(ask(Board(jobs).recommender(), model, visitor("Welding", did=[(EventKind.VIEW, 1)])))
    assert set(listed[:2]) == {3, 4}
    assert listed[2:] in ([1], [2])


def test_a_repost_is_excluded_with_its_advert_but_outlives_a_closed_twin(model):
    recommender = Board([Job(1, advert="a"), Job(3)]).recommender(fresh=[Job(2, advert="a")])
    assert len(ask(recommender, model, WELDER)) == 2
    assert ids(ask(recommender, model, WELDER, shown=[1])) == [3]
    assert set(ids(ask(recommender, model, WELDER, closed=[1]))) == {2, 3}


def test_posts_of_one_company_and_title_stay_but_do_not_crowd_a_page(model):
    jobs = [Job(job, "Welder", ("Welding",), "Acme") for job in range(1, 6)]
    jobs += [Job(job, "Welder", ("Welding", "Excel"), f"Yard {job}") for job in range(6, 26)]
    listed = ids(ask(Board(jobs).recommender(), model, WELDER, limit=100))
    assert [place for place, job in enumerate(listed) if job <= 5] == [0, 10, 20, 23, 24]


def test_one_agency_does_not_fill_a_strangers_page(model):
    jobs = [Job(job, f"Post {job}", company="Agency" if job < 9 else f"Firm {job}", age=job) for job in range(1, 30)]
    assert ids(ask(Board(jobs).recommender(), model, UserContext())) == [1, 9, 10, 11, 12, 2, 13, 14, 15, 16]


def test_titles_that_differ_only_in_word_order_are_one_title(model):
    jobs = [Job(1, "Welder, nights", ("Welding",), "Acme"), Job(2, "Nights welder", ("Welding",), "Acme"), Job(3)]
    assert ids(ask(Board(jobs).recommender(), model, WELDER))[1] == 3


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(places=(" york ",)), range(100, 1501, 100)),
        (Filters(categories=("|c=trades|", "|c=law|"), types=("|t=part time|",), salary=1400), [1400, 1500]),
        (Filters(categories=("|c=trades|",), types=("|t=full time|",)), []),
        (Filters(salary=1491), range(1491, 1501)),
    ],
)
def test_a_narrow_filter_lists_all_that_pass_it(model, large, filters, expected):
    assert sorted(ids(ask(large, model, WELDER, limit=20, filters=filters))) == list(expected)


def test_pages_neither_repeat_nor_skip(model, large):
    seen = []
    for _ in range(15):
        seen += ids(ask(large, model, WELDER, limit=100, shown=seen))
    assert sorted(seen) == list(range(1, 1501))
    assert sorted(seen[:100]) == list(range(1, 101))


def test_the_inspector_learns_why_a_job_is_not_shown(model):
    jobs = [
        Job(1, skills=("Welding",), place="york"),
        Job(2, place="york"),
        Job(3, place="leeds"),
        Job(4, closes_in=-1),
    ]
    jobs += [Job(5, advert="a", place="york"), Job(6, advert="a", place="york")]
    recommender = Board(jobs).recommender()
    request = ListRequest(NOW, 1, Filters(places=(" york ",)), shown=[5])
    first, second, *absent = (recommender.placement_of(model, WELDER, job, request, SETTINGS) for job in range(1, 8))
    assert (first.rank, second.rank) == (1, 2)
    assert absent == [
        ExclusionReason.FILTERED,
        ExclusionReason.CLOSED,
        ExclusionReason.EXCLUDED,
        ExclusionReason.REPOST,
        ExclusionReason.UNKNOWN,
    ]
    assert recommender.placement_of("skills", WELDER, 2, request, SETTINGS) == ExclusionReason.NOT_A_CANDIDATE


JOBS = st.builds(
    Job,
    id=st.integers(1, 30),
    title=st.sampled_from(["Welder", "Baker", "!!!", "간호사"]),
    skills=st.sampled_from([(), ("Welding",), ("Baking", "Welding")]),
    company=st.sampled_from(["", "Acme"]),
    advert=st.sampled_from(["", "", "a", "b"]),
    age=st.sampled_from([-1, 0, 400]),
    closes_in=st.sampled_from([-1, 5, 5]),
)
TABLES = st.lists(JOBS, max_size=20, unique_by=lambda job: job.id)
DEEDS = st.lists(st.tuples(st.sampled_from(list(EventKind)), st.integers(1, 30)), max_size=12)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(built=TABLES, fresh=TABLES, did=DEEDS, shown=st.lists(st.integers(1, 30), max_size=4), skilled=st.booleans())
def test_a_long_list_holds_each_eligible_advert_once(model, built, fresh, did, shown, skilled):
    board = Board(built)
    for order, (kind, job) in enumerate(did):
        board.did(order % 3, kind, [job], order)
    adverts = {job.id: job.advert or job.id for job in built + fresh}
    live = [job for job in {job.id: job for job in built + fresh}.values() if job.closes_in > 0]
    context = visitor("Welding", did=did, searched=["bake", ""]) if skilled else UserContext()
    expected = {adverts[job.id] for job in live} - {adverts.get(job) for job in shown + context.state.excluded}
    listed = ids(ask(board.recommender(fresh), model, context, limit=100, shown=shown))
    assert set(listed) <= {job.id for job in live}
    assert sorted(map(str, (adverts[job] for job in listed))) == sorted(map(str, expected))
