import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from itertools import islice
from urllib.parse import urlsplit

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.records.markup import plain_text
from demo.world import LARGE, Size, World
from text.normalise import fold

NOW = datetime(2030, 5, 17, 9, 30, tzinfo=UTC)
KINDS = ["skills", "profiles", "jobs", "events", "projects"]
TINY = Size(users=20, open_jobs=15, events=200, projects=10)


@pytest.fixture(scope="module")
def world():
    return World(Size(users=1000, open_jobs=800, events=20_000, projects=400), now=NOW.timestamp())


@pytest.fixture(scope="module")
def jobs(world):
    return {job["id"]: job for job in world.jobs()}


@pytest.fixture(scope="module")
def events(world):
    return list(world.events())


@pytest.fixture(scope="module")
def projects(world):
    return {project["id"]: project for project in world.projects()}


def is_open(job):
    return job["status"] == "open" and ("expires_at" not in job or datetime.fromisoformat(job["expires_at"]) > NOW)


def dump(world, kinds=KINDS):
    return {kind: json.dumps(list(getattr(world, kind)())) for kind in kinds}


def test_a_seed_gives_one_world_in_whatever_order_it_is_read():
    first = dump(World(TINY, seed=3, now=0))
    assert dump(World(TINY, seed=3, now=0), KINDS[::-1]) == first
    other = dump(World(TINY, seed=4, now=0))
    assert [kind for kind in KINDS if other[kind] == first[kind]] == ["skills"]


def test_another_process_makes_the_same_world_without_django():
    script = f"""
import json, sys
from demo.world import Size, World
world = World({TINY!r}, now=0)
print(json.dumps({{kind: json.dumps(list(getattr(world, kind)())) for kind in {KINDS}}}))
assert "django" not in sys.modules
"""
    environment = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert json.loads(done.stdout) == dump(World(TINY, now=0))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.builds(
        Size, st.integers(1, 120), st.integers(1, 30), st.integers(0, 300), st.integers(0, 1500), st.integers(0, 4)
    )
)
def test_any_size_is_met_exactly(size):
    world = World(size, now=NOW.timestamp())
    assert len(list(world.profiles())) == size.users
    assert sum(map(is_open, world.jobs())) == size.open_jobs
    assert len(list(world.events())) == size.events
    assert len(list(world.projects())) == size.projects
    assert len(list(world.skills())) == max(size.skills, len(list(World(TINY).skills())))


@pytest.mark.parametrize("counts", [{"users": 0}, {"open_jobs": 0}, {"events": -1}])
def test_an_impossible_size_is_refused(counts):
    with pytest.raises(ValueError, match=r"negative|at least one"):
        Size(**counts)


def test_a_size_scales():
    assert LARGE.scaled(0.1) == Size(users=100_000, open_jobs=10_000, events=1_000_000, skills=2_000, projects=18_000)


def test_projects_are_made_only_as_they_are_read():
    assert [project["id"] for project in islice(World(LARGE).projects(), 2)] == ["project-1", "project-2"]


def test_invented_skills_are_distinct_and_long_tailed():
    world = World(Size(users=5000, skills=20_000))
    assert len({fold(skill["name"]) for skill in world.skills()}) == 20_000
    user_counts = np.sort(world.people.skills.sum(axis=0))
    assert user_counts[-1] > 500
    assert np.median(user_counts[user_counts > 0]) <= 2


def test_dates_are_relative_to_today():
    times = [datetime.fromisoformat(event["at"]) for event in World(Size(events=2000)).events()]
    today = datetime.now(UTC)
    assert times == sorted(times)
    assert today - timedelta(days=1) < times[-1] <= today
    assert today - timedelta(days=43) < times[0] < today - timedelta(days=40)


def test_jobs_span_many_fields_and_some_have_ended(jobs):
    fields = {job["category"][0] for job in jobs.values() if is_open(job)}
    assert len(fields) >= 24
    assert {"Nursing", "Skilled trades", "Accounting", "Hospitality and food", "Software development"} <= fields
    assert {job["status"] for job in jobs.values() if not is_open(job)} == {"open", "closed"}


def test_some_adverts_are_posted_twice(jobs):
    adverts = {(job["title"], job["company"], job["description"]) for job in jobs.values()}
    assert 0.01 < 1 - len(adverts) / len(jobs) < 0.06


def test_adverts_name_their_skills_and_only_example_addresses(world, jobs):
    known = {skill["name"] for skill in world.skills()}
    for job in jobs.values():
        text = plain_text(job["description"])
        assert all(skill in known and skill in text for skill in job["skills"])
        host = urlsplit(job["url"]).hostname if "url" in job else job["apply_email"].split("@")[1]
        assert host.endswith(".example.com")
        assert job.get("salary_min", 1) <= job.get("salary_max", 1)


def test_profiles_hang_together(world):
    profiles = [set(profile["skills"]) for profile in world.profiles()]
    carers = [skills for skills in profiles if "Wound Care" in skills]
    assert len(carers) >= 10
    assert np.mean(["Patient Care" in skills for skills in carers]) > 0.7
    assert not any("Python" in skills for skills in carers)


def test_people_act_on_jobs_only_while_they_are_open(world, jobs, events):
    assert all(event["at"] >= jobs[event["job"]]["posted_at"] for event in events if "job" in event)
    log = world.log[np.array([event["kind"] not in ("hire", "search") for event in events])]
    assert (log.at < world.vacancies.ends_at[log.jobs]).all()


def test_each_step_happens_once_and_after_its_cause(events):
    causes = {"save": "view", "apply": "view", "dismiss": "view"}
    causes |= {"unsave": "save", "undismiss": "dismiss", "hire": "apply"}
    done = defaultdict(set)
    for event in events:
        earlier = done[event["user"], event.get("job")]
        if event["kind"] in causes:
            assert causes[event["kind"]] in earlier
            assert event["kind"] not in earlier
        earlier.add(event["kind"])
    assert {event["kind"] for event in events} == {*causes, "view", "search"}
    assert len({tuple(event.values()) for event in events}) == len(events)


def test_people_apply_for_jobs_that_ask_for_their_skills(world, jobs, events):
    skills = {profile["id"]: set(profile["skills"]) for profile in world.profiles()}
    applications = [(skills[event["user"]], event["job"]) for event in events if event["kind"] == "apply"]
    pairs = [
        (user_skills, set(jobs[job]["skills"]))
        for user_skills, job in applications
        if user_skills and jobs[job]["skills"]
    ]
    fitting = np.mean([len(user_skills & job_skills) >= 2 for user_skills, job_skills in pairs])
    by_chance = np.mean([len(user_skills & job_skills) >= 2 for user_skills, _ in pairs for _, job_skills in pairs])
    assert fitting > max(0.5, 10 * by_chance)


def test_activity_has_a_long_tail(world):
    counts = np.sort(np.bincount(world.log.users, minlength=1000))
    assert counts[-100:].sum() > 0.35 * counts.sum()
    assert counts[0] == 0


def test_crawlers_view_everything_and_do_nothing_else(world):
    crawled = world.log[world.people.crawlers[world.log.users]]
    assert len(set(crawled.users)) > 1
    assert np.unique(crawled.at // 3600, return_counts=True)[1].max() > 100
    assert set(crawled.kinds) == {0}
    assert len(set(world.vacancies.attributes.fields[crawled.jobs])) >= 24


def test_projects_are_as_untidy_as_a_real_site(projects):
    def share(test):
        return np.mean([bool(test(project)) for project in projects.values()])

    assert 0.1 < share(lambda project: project["name"] == "Untitled") < 0.4
    assert 0.04 < share(lambda project: project.get("description")) < 0.25
    assert 0.9 < share(lambda project: project.get("circuit")) < 1
    assert Counter(project["access"] for project in projects.values()).keys() == {"public", "limited", "private"}


def test_forks_follow_their_originals_and_only_some_are_changed(projects):
    order = list(projects)
    forks = [project for project in projects.values() if "forked_from" in project]
    assert all(order.index(fork["forked_from"]) < order.index(fork["id"]) for fork in forks)
    unchanged = [fork.get("circuit") == projects[fork["forked_from"]].get("circuit") for fork in forks]
    assert 0.4 < np.mean(unchanged) < 0.9
