"""Near-copies, the cap on one company, and the promise under any weights."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine.jobs.data import DismissReason, EventKind, ExclusionReason, Filters, ListRequest
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.ranking.scorer import FIXED, Scorer
from tests.recommender.engine.jobs.boards import NOW, SETTINGS, Board, Job, ask, ids, visitor

WELDER = visitor("Welding")
LEEDS, BRADFORD, CARDIFF = (3760, -101, 5141), (3760, -114, 5141), (3961, -220, 4985)


def prose(seed, count=120, letters="abcdefghijklmnopqrstuvwxyz", gap=" "):
    rng = random.Random(seed)
    return gap.join("".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(count))


TEXT, BLURB = prose(1), prose(2)
CHINESE = prose(3, 40, [chr(0x4E00 + n) for n in range(500)], "")
ORIGINAL = Job(1, "Welder", ("Welding",), "Acme", TEXT, "leeds", point=LEEDS)


def listed_with(other, original=ORIGINAL, *, is_fresh):
    board = Board([original] if is_fresh else [original, other])
    return ids(ask(board.recommender([other] if is_fresh else None), "ranker", WELDER))


@pytest.mark.parametrize("is_fresh", [False, True])
@pytest.mark.parametrize(
    ("changes", "places"),
    [
        ({"title": "Fabricator"}, 1),
        ({"company": "Agency", "description": f"Our client seeks: {TEXT.upper()}. {prose(4, 10)}"}, 1),
        ({"place": "bradford", "point": BRADFORD}, 1),
        ({"place": "", "point": (0, 0, 0)}, 1),
        ({"place": "cardiff", "point": CARDIFF}, 2),
        ({"company": "Rival", "description": prose(5)}, 2),
        ({"title": "Baker", "skills": ("Baking",)}, 2),
    ],
)
def test_a_near_copy_takes_no_place_of_its_own(changes, places, is_fresh):
    assert len(listed_with(replace(ORIGINAL, id=2, **changes), is_fresh=is_fresh)) == places


@pytest.mark.parametrize(
    ("first", "second", "company", "places"),
    [
        ("", "", "Rival", 2),
        ("Apply today for this great job.", "Apply today for this great job.", "Rival", 2),
        (f"{BLURB} {prose(6, 30)}", f"{BLURB} {prose(7, 30)}", "Acme", 2),
        (CHINESE, f"{CHINESE}欢迎应聘", "Agency", 1),
    ],
    ids=["no text", "a short text", "a company's blurb", "no spaces"],
)
def test_only_a_substantial_description_makes_a_copy(first, second, company, places):
    other = replace(ORIGINAL, id=2, description=second, company=company)
    assert len(listed_with(other, replace(ORIGINAL, description=first), is_fresh=False)) == places


def test_a_copy_of_what_was_shown_or_dismissed_stays_out_unless_it_may_pay_better():
    recommender = Board([ORIGINAL, replace(ORIGINAL, id=2, company="Agency")]).recommender()
    dismissed = visitor("Welding", did=[(EventKind.DISMISS, 1)])
    for_pay = replace(dismissed, state=dismissed.state._replace(reasons={1: DismissReason.PAY}))

    assert ask(recommender, "ranker", WELDER, shown=[1]) == ask(recommender, "ranker", dismissed) == []
    assert recommender.placement_of("ranker", dismissed, 2, ListRequest(NOW, 1), SETTINGS) == ExclusionReason.NEAR_COPY
    assert ids(ask(recommender, "ranker", for_pay)) == [2]


@pytest.fixture(scope="module")
def crowded():
    """An agency has the 900 best welding jobs, twenty yards have one each, and the rest are for bakers."""
    jobs = [Job(job, f"Welder {job}", ("Welding",), "Agency", age=1) for job in range(1, 901)]
    jobs += [Job(job, f"Welder {job}", ("Welding", "Excel"), f"Yard {job}") for job in range(901, 921)]
    jobs += [Job(job, "Baker", ("Baking",), f"Bakery {job}", age=0) for job in range(921, 1000)]
    return Board(jobs).recommender()


def test_a_company_is_capped_only_while_other_relevant_jobs_remain(crowded):
    listed = ids(ask(crowded, "ranker", WELDER, limit=40))

    assert [sum(job <= 900 for job in listed[start : start + 10]) for start in range(20)] == [3] * 20
    assert max(listed) == 920
    assert all(job <= 900 for job in listed[30:])


@pytest.mark.parametrize(
    ("did", "places"),
    [([(EventKind.VIEW, 1)], 3), ([(EventKind.VIEW, 1), (EventKind.VIEW, 2)], 10), ([(EventKind.SAVE, 1)], 10)],
)
def test_interest_in_a_company_lifts_its_cap(crowded, did, places):
    assert sum(job <= 900 for job in ids(ask(crowded, "ranker", visitor("Welding", did=did)))) == places


def test_the_cap_brings_no_two_posts_of_one_title_together():
    jobs = [Job(job, f"Welder {job}", ("Welding",), "Agency", age=1) for job in range(1, 21)]
    jobs += [Job(job, "Welder", ("Welding",), "Acme", age=0) for job in (21, 22)]
    jobs += [Job(job, f"Welder {job}", ("Welding",), f"Yard {job}", age=30) for job in range(23, 40)]

    listed = ids(ask(Board(jobs).recommender(), "ranker", WELDER, limit=20))

    assert abs(listed.index(21) - listed.index(22)) >= 10


@pytest.fixture(scope="module")
def mostly_full_time():
    """Too many jobs to rank them all. The oldest six are part-time welding jobs, and no baker's is full time."""
    jobs = [Job(job, "Welder", ("Welding",), f"Yard {job}", kinds="|t=part time|", age=90) for job in range(1, 7)]
    jobs += [Job(job, "Welder", ("Welding",), f"Yard {job}", kinds="|t=full time|") for job in range(7, 700)]
    jobs += [Job(job, "Baker", ("Baking",), f"Bakery {job}", kinds="|t=part time|", age=0) for job in range(700, 1400)]
    return Board(jobs).recommender().build


@settings(max_examples=20)
@given(st.fixed_dictionaries(dict.fromkeys(FIXED.weights, st.floats(-50, 50))), st.booleans())
def test_no_weights_keep_a_relevant_job_that_fits_from_the_lead(mostly_full_time, weights, has_opened_one):
    build = replace(mostly_full_time, ranker=replace(mostly_full_time.ranker, scorer=Scorer(weights)))
    did = [(EventKind.VIEW, 1)] * has_opened_one
    user = visitor("Welding", did=did, preferences=Filters(types=("|t=part time|",)))

    listed = ids(ask(JobRecommender(build), "ranker", user))

    assert sorted(listed[:6]) == [1, 2, 3, 4, 5, 6]
    assert max(listed) < 700


@pytest.mark.parametrize("user", [visitor("Excel"), visitor(did=[(EventKind.APPLY, 1)])], ids=["skills", "history"])
def test_a_word_that_two_titles_share_makes_no_job_relevant(user):
    jobs = [Job(job, "Accounts Assistant", ("Excel",), kinds="|t=full time|") for job in range(1, 12)]
    jobs += [Job(12, "Bookkeeper", ("Excel",), kinds="|t=part time|")]
    jobs += [Job(job, "Care Assistant", ("Triage",), kinds="|t=part time|") for job in range(13, 24)]
    jobs += [Job(job, "Baker", ("Baking",)) for job in range(24, 60)]
    part_time = replace(user, preferences=Filters(types=("|t=part time|",)))

    listed = ids(ask(Board(jobs).recommender(), "ranker", part_time))

    assert listed[0] == max(listed) == 12
