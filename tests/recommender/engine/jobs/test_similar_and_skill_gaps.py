"""Jobs like a given one, and skill gaps."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.engine.jobs.data import EventKind, Filters, ListRequest, Reason
from recommender.engine.jobs.user import UserContext
from tests.recommender.engine.jobs.boards import (
    NOW,
    NURSING,
    SETTINGS,
    SKILL,
    SKILLS,
    Board,
    Job,
    ids,
    table,
    two_fields,
    visitor,
)


def similar(recommender, job, **request):
    return recommender.similar(job, UserContext(), ListRequest(NOW, 10, **request), SETTINGS)


@pytest.mark.parametrize("job", [1, 99, table([Job(77, "Night Nurse", ("Triage",), closes_in=-1)])])
def test_a_built_a_fresh_and_an_unknown_job_all_have_neighbours(job):
    recommender = two_fields().recommender(fresh=[Job(99, "Staff Nurse", ("Triage",))])
    listed = ids(similar(recommender, job))
    assert len(listed) == 10
    assert set(listed) <= {*NURSING, 99} - {job if isinstance(job, int) else 77}
    assert [recommender.has_job(job) for job in (1, 99, 77)] == [True, True, False]


def test_a_job_is_not_similar_to_its_own_repost_and_filters_apply():
    jobs = [Job(1, advert="a", place="york"), Job(2, advert="a", place="york"), Job(3, place="york"), Job(4)]
    recommender = Board(jobs).recommender()
    assert ids(similar(recommender, 1, filters=Filters(places=(" york ",)))) == [3]
    assert set(ids(similar(recommender, table([Job(9, advert="a")])))) == {3, 4}


def test_content_and_shared_visitors_both_make_a_job_similar():
    board = Board(
        [Job(1, "Welder", ("Welding",)), Job(2, "Welder", ("Welding",)), Job(3, "Pipe Fitter"), Job(4, "Cook")]
    )
    for user in range(5):
        board.did(user, EventKind.VIEW, [1, 3])
    reasons = [(item.job, item.reason) for item in similar(board.recommender(), 1)]
    assert reasons == [(2, Reason.SIMILAR_CONTENT), (3, Reason.SIMILAR_VIEWERS), (4, Reason.OPEN)]


def test_skill_gaps_count_the_open_adverts_that_one_more_skill_would_match():
    near = ("Python", "SQL", "Django", "Docker")
    jobs = [Job(1, skills=near, advert="a"), Job(2, skills=near, advert="a"), Job(3, skills=near, closes_in=-1)]
    jobs += [Job(4, skills=("Python", "SQL", "Excel")), Job(5, skills=("Python", "Excel")), Job(6, skills=("Baking",))]
    recommender, context, request = Board(jobs).recommender(), visitor("Python"), ListRequest(NOW, 2)
    assert recommender.matching_count(context, request, SETTINGS) == 1
    assert recommender.skill_gaps(context, request, SETTINGS) == [(SKILL["SQL"], 2), (SKILL["Django"], 1)]


SOME_SKILLS = st.lists(st.sampled_from(SKILLS), unique=True, max_size=8).map(tuple)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(SOME_SKILLS, st.sampled_from(["", "", "a"])), max_size=12), SOME_SKILLS)
def test_a_missing_skill_matches_exactly_as_many_jobs_as_it_says(posts, own_skills):
    jobs = [Job(job, skills=skills, advert=advert) for job, (skills, advert) in enumerate(posts, 1)]
    recommender, request = Board(jobs[:6]).recommender(fresh=jobs[6:]), ListRequest(NOW, 10)
    now = recommender.matching_count(visitor(*own_skills), request, SETTINGS)
    for skill, count in recommender.skill_gaps(visitor(*own_skills), request, SETTINGS):
        assert recommender.matching_count(visitor(*own_skills, SKILLS[skill - 1]), request, SETTINGS) - now == count > 0
