"""What a job list promises, through the API, with no worker running."""

import time

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.builds.models import Build, Recommender
from recommender.engine.jobs.build import MODELS
from recommender.serving import job_overlay
from recommender.serving.cursors import pack_cursor, unpack_cursor
from recommender.training.rebuild import rebuild
from tests.support.api import ago

NURSING = ["Wound Care", "Triage", "Phlebotomy", "Patient Care", "Dialysis"]
SOFTWARE = ["Python", "Django", "SQL", "Docker", "Linux"]


def job(ref, title, skills, **more):
    return {"id": ref, "title": title, "company": f"Employer {ref}", "skills": skills, "location": "Leeds"} | more


def board(api, count=15):
    api.post("jobs/", [job(f"n{n}", f"Staff Nurse {n}", NURSING[n % 3 : n % 3 + 3]) for n in range(count)])
    api.post("jobs/", [job(f"s{n}", f"Software Developer {n}", SOFTWARE[n % 3 : n % 3 + 3]) for n in range(count)])
    api.post("users/", [{"id": "ann", "skills": NURSING}, {"id": "bea", "skills": NURSING}])


def build():
    made = rebuild("jobs")
    assert made.status == Build.Status.READY, made.error


@pytest.fixture(params=["built", "before the first build", "past the cap of changes"])
def site(request, api, monkeypatch):
    if request.param == "past the cap of changes":
        build()
        monkeypatch.setattr(job_overlay, "MAX_CHANGED", 0)
    board(api)
    if request.param == "built":
        build()
    return api


def all_pages(api, kind="jobs", **query):
    page = api.get(f"recommendations/{kind}/", **query)
    while True:
        yield [result["id"] for result in page["results"]]
        if not page["next"]:
            return
        page = api.get(page["next"])


def test_list_fits_the_skills_and_says_why(site):
    reply = site.get("recommendations/jobs/", user="ann")

    assert reply["model"] == "ranker"
    assert [result["id"][0] for result in reply["results"]] == ["n"] * 10
    first = reply["results"][0]
    assert (len(first["matched_skills"]), first["missing_skills"]) == (3, [])
    assert all(skill in first["reason"] for skill in first["matched_skills"])


@pytest.mark.parametrize(
    "asked", [("jobs", {"user": "ann"}), ("similar-jobs", {"job": "n0"}), ("jobs", {"user": "stranger"})]
)
def test_closed_expired_and_deleted_jobs_are_gone_on_the_next_request(site, asked):
    kind, query = asked
    first, second, third = site.ids(kind, **query)[:3]

    site.ok("PATCH", f"jobs/{first}/", {"status": "closed"})
    site.ok("PATCH", f"jobs/{second}/", {"expires_at": ago(seconds=1)})
    site.ok("DELETE", f"jobs/{third}/")

    after = site.ids(kind, **query)
    assert len(set(after)) == 10
    assert not {first, second, third} & set(after)


def test_job_that_expires_with_no_write_is_gone(api, monkeypatch):
    board(api)
    api.ok("PATCH", "jobs/n1/", {"expires_at": ago(hours=-1)})
    build()
    assert "n1" in api.ids("jobs", user="ann", limit=30)

    later = time.time() + 7200
    monkeypatch.setattr(time, "time", lambda: later)

    assert "n1" not in api.ids("jobs", user="ann", limit=30)


def test_application_removes_the_job_for_that_user_only(site):
    top = site.ids("jobs", user="ann")[0]

    site.post("events/", {"user": "ann", "kind": "apply", "job": top})

    assert top not in site.ids("jobs", user="ann", limit=30)
    assert top in site.ids("jobs", user="bea")


@pytest.mark.parametrize("model", ["ranker", "hybrid"])
def test_list_is_full_after_applying_for_the_best_eight(site, model):
    best = site.ids("jobs", user="ann", limit=8, model=model)
    site.post("events/", [{"user": "ann", "kind": "apply", "job": ref} for ref in best])

    after = site.ids("jobs", user="ann", model=model)

    assert len(set(after)) == 10
    assert not set(best) & set(after)


def test_old_application_stays_excluded_behind_many_views(site):
    site.post("events/", {"user": "ann", "kind": "apply", "job": "n0", "at": ago(days=30)})
    site.post("events/", [{"user": "ann", "kind": "view", "job": "n1", "at": ago(minutes=n)} for n in range(200)])

    assert "n0" not in site.ids("jobs", user="ann", limit=30)


def test_dismissal_can_be_undone(site):
    site.post("events/", {"user": "ann", "kind": "dismiss", "job": "n0"})
    assert "n0" not in site.ids("jobs", user="ann", limit=30)

    site.post("events/", {"user": "ann", "kind": "undismiss", "job": "n0"})
    assert "n0" in site.ids("jobs", user="ann", limit=30)


def test_new_job_reaches_a_matching_list_and_has_neighbours(site):
    site.post("jobs/", [job(f"w{n}", f"Pipe Welder {n}", ["TIG Welding", "Brazing"]) for n in (1, 2)])
    site.post("users/", {"id": "wes", "skills": ["TIG Welding"]})

    assert set(site.ids("jobs", user="wes")[:2]) == {"w1", "w2"}
    assert site.ids("similar-jobs", job="w1")[0] == "w2"


def test_view_shapes_the_next_request(site):
    site.post("events/", {"user": "new", "kind": "view", "job": "s0"})

    results = site.recommend("jobs", user="new", limit=5)

    assert {result["id"][0] for result in results} == {"s"}
    assert results[0]["reason"] == "Like “Software Developer 0”, which you viewed"


def test_visitor_is_served_from_skills_or_views_and_no_user_is_made(site):
    assert {ref[0] for ref in site.ids("jobs", skill=["python", "SQL", "Unheard Of"], limit=5)} == {"s"}
    assert {ref[0] for ref in site.ids("jobs", user="ghost", viewed=["n0", "missing"], limit=5)} == {"n"}
    assert site.call("GET", "users/ghost/").status_code == 404


def test_personalisation_off_gives_the_list_for_a_stranger_without_their_applications(site):
    site.ok("PATCH", "users/ann/", {"personalise": False})
    assert site.ids("jobs", user="ann") == site.ids("jobs")

    site.post("events/", {"user": "ann", "kind": "apply", "job": "s14"})
    assert "s14" not in site.ids("jobs", user="ann", limit=30)


@pytest.mark.parametrize("model", ["ranker", "hybrid"])
def test_each_list_is_mostly_from_the_users_own_field(api, model):
    board(api)
    api.post("jobs/", [job(f"x{n}", f"Mystery Shopper {n}", []) for n in range(3)])
    users = [f"{field}-user{n}" for field in "ns" for n in range(20)]
    for n, user in enumerate(users):
        own = [f"{user[0]}{(n + step) % 15}" for step in range(5)]
        events = [("view", ref) for ref in [*own, "x0", "x1", "x2"][: 8 if n % 10 else 5]] + [
            ("apply", ref) for ref in own[:2]
        ]
        api.post(
            "events/",
            [
                {"user": user, "kind": kind, "job": ref, "at": ago(hours=30 - at)}
                for at, (kind, ref) in enumerate(events)
            ],
        )
    build()

    for user in users:
        assert sum(ref[0] == user[0] for ref in api.ids("jobs", user=user, model=model)) > 5


@pytest.mark.parametrize("touches", [0, 1, 3])
def test_build_with_almost_no_events_gives_full_lists_and_finite_scores(api, touches):
    board(api)
    api.post("events/", [{"user": f"u{n}", "kind": "apply", "job": f"n{n}"} for n in range(touches)])
    build()

    for model in MODELS:
        results = api.recommend("jobs", user="u0", model=model)
        assert all(isinstance(result["score"], float) for result in results)
        assert len(results) == 10 or model not in ("ranker", "hybrid")


@pytest.mark.parametrize(("days", "expected"), [(1, ["n3"]), (15, [])])
def test_applications_model_follows_a_similar_applicant_for_two_weeks(api, days, expected):
    board(api)
    api.post("events/", [{"user": "a", "kind": "apply", "job": f"n{n}", "at": ago(days=days)} for n in (1, 2, 3)])
    api.post("events/", [{"user": "b", "kind": "apply", "job": f"n{n}", "at": ago(days=1)} for n in (1, 2)])
    build()

    assert api.ids("jobs", user="b", model="applications") == expected


def test_narrow_filter_still_fills_the_list(site):
    far = {"location": "São Paulo, SP", "employment_type": ["Part-time"], "category": ["Food"], "salary_max": 3000}
    site.post("jobs/", [job(f"c{n}", f"Cook {n}", ["Baking"], **far) for n in range(12)])
    site.post("jobs/", job("near", "Cook", ["Baking"], location="Sao Paulopolis"))

    for narrow in (
        {"location": "sao paulo"},
        {"employment_type": "part time"},
        {"category": ["Law", "food"]},
        {"salary_min": 2500},
    ):
        assert [ref[0] for ref in site.ids("jobs", user="ann", **narrow)] == ["c"] * 10
    assert site.ids("jobs", user="ann", location="Paulo", salary_min=3001) == []


def test_advert_that_was_posted_twice_takes_one_place(site):
    advert = job("twin", "Renal Nurse", NURSING, description="<p>Dialysis unit.</p>")
    site.post("jobs/", [advert | {"id": "t1"}, advert | {"id": "t2", "description": "Dialysis  unit"}])
    site.post("jobs/", advert | {"id": "t3", "description": "Night ward."})

    listed = [ref for page in all_pages(site, user="ann", limit=2) for ref in page]

    assert sorted(ref for ref in listed if ref[0] == "t") in (["t1", "t3"], ["t2", "t3"])


def test_pages_never_repeat_or_skip_whatever_happens_between_them(site):
    pages = all_pages(site, user="ann", limit=7)
    seen = next(pages)

    site.post("jobs/", job("late", "Senior Nurse", NURSING))
    site.ok("PATCH", "users/ann/", {"skills": SOFTWARE})
    site.ok("PATCH", f"jobs/{seen[0]}/", {"status": "closed"})
    build()
    seen += [ref for page in pages for ref in page]

    assert sorted(seen) == sorted(["late", *(f"{field}{n}" for field in "ns" for n in range(15))])


def test_similar_jobs_serve_a_closed_job_and_page_without_it(site):
    site.ok("PATCH", "jobs/s0/", {"status": "closed"})
    build()

    first, *rest = all_pages(site, "similar-jobs", job="s0")

    assert {ref[0] for ref in first} == {"s"}
    assert len({*first, *(ref for page in rest for ref in page)} - {"s0"}) == 29


def test_skill_gaps_count_the_jobs_that_a_skill_would_open(api):
    api.post("jobs/", [job(f"d{n}", f"Analyst {n}", ["SQL", "Tableau", "Statistics", "Looker"]) for n in range(3)])
    api.post("jobs/", [job(f"p{n}", f"Pilot {n}", ["Navigation", "Radio", "Weather", "Fuel"]) for n in range(5)])
    build()

    results = api.recommend("doors", skill="SQL")

    assert {(result["name"], result["count"]) for result in results} == {
        ("Tableau", 3),
        ("Statistics", 3),
        ("Looker", 3),
    }


def test_too_many_changes_ask_for_a_rebuild(api, monkeypatch):
    build()
    monkeypatch.setattr(job_overlay, "REBUILD_AT", 20)
    board(api)

    api.ids("jobs")

    assert Recommender.named("jobs").pending_since <= timezone.now()


def test_slow_read_of_changes_starts_a_cooldown_but_closures_still_show_at_once(api, monkeypatch):
    monkeypatch.setattr(job_overlay, "SLOW_READ_SECONDS", -1)
    board(api)
    top = api.ids("jobs", user="ann")[0]
    api.ok("PATCH", f"jobs/{top}/", {"status": "closed"})
    api.post("jobs/", job("late", "Senior Nurse", NURSING))
    assert top not in api.ids("jobs", user="ann", limit=40)

    later = time.monotonic() + 4
    monkeypatch.setattr(time, "monotonic", lambda: later)

    assert "late" in api.ids("jobs", user="ann", limit=40)


@pytest.mark.parametrize(
    ("kind", "query", "status"),
    [
        ("jobs", {"model": "magic"}, 400),
        ("jobs", {"limit": 0}, 400),
        ("jobs", {"limit": 101}, 400),
        ("jobs", {"salary_min": "lots"}, 400),
        ("jobs", {"log": "perhaps"}, 400),
        ("jobs", {"user": "a\0b"}, 400),
        ("jobs", {"cursor": "forged"}, 400),
        ("similar-jobs", {}, 400),
        ("similar-jobs", {"job": "missing"}, 404),
    ],
)
def test_bad_parameter_is_refused_by_name(api, kind, query, status):
    reply = api.call("GET", f"recommendations/{kind}/", **query)

    assert reply.status_code == status
    assert next(iter(query), "job") in reply.json()["detail"]


@settings(max_examples=30)
@given(st.lists(st.integers(1, 10**9), unique=True))
def test_cursor_keeps_every_job_shown(shown):
    unpacked, params = unpack_cursor(pack_cursor(shown))
    assert (sorted(unpacked), unpacked[-9:], params) == (sorted(shown), shown[-9:], None)
