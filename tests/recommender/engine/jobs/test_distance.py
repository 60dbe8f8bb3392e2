from recommender.engine.jobs.data import EventKind, Filters, Nearby
from tests.recommender.engine.jobs.boards import Board, Job, ask, ids, visitor

# Kilometres east of one spot, in towns whose names have nothing in common. The furthest is the newest.
EAST = {1: 0, 2: 600, 3: 8, 4: 70}
JOBS = [Job(pk, "Welder", place=f"town{pk}", point=(6371, km, 0), age=20 - km / 1000) for pk, km in EAST.items()]


def test_jobs_near_the_one_that_was_viewed_come_first():
    page = ask(Board(JOBS).recommender(), "ranker", visitor(did=[(EventKind.VIEW, 1)]))
    assert ids(page)[:3] == [3, 4, 2]


def test_of_the_jobs_within_reach_the_nearest_come_first():
    user = visitor(preferences=Filters(near=Nearby(points=((6371, 0, 0),), reach=1000)))
    assert ids(ask(Board(JOBS).recommender(), "ranker", user)) == [1, 3, 4, 2]
