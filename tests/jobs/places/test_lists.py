"""The filters, through the API's lists."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from jobs.models import Job, Place
from jobs.refresh import refresh_inferred
from tests.support.site import make_member, words

LISTS = "jobs/", "recommendations/jobs/"


def post(api, *locations):
    api.post("jobs/", [{"id": location, "title": f"Cook {location}", "location": location} for location in locations])


def found(api, **query):
    searched, listed = ({job["id"] for job in api.get(path, **query)["results"]} for path in LISTS)
    assert searched == listed
    return listed


def test_near_takes_a_place_or_coordinates_and_a_distance(api):
    post(api, "Leeds", "Bradford", "York", "New York, NY", "Cardiff")

    assert found(api, near="Leeds") == {"Leeds", "Bradford"}
    assert found(api, near="Leeds", radius_km=0) == {"Leeds"}
    assert found(api, near="53.8,-1.55", radius_km=50) == {"Leeds", "Bradford", "York"}
    assert found(api, near=["York", "Cardiff"]) == found(api, near="York, Cardiff") == {"York", "Cardiff"}
    assert found(api, near="Wales") == {"Cardiff"}
    assert found(api, near="USA") == {"New York, NY"}


def test_place_that_no_job_names_is_resolved_and_not_stored(api):
    post(api, "Leeds", "York")

    [result] = api.recommend("jobs", near="Wakefield")

    assert (result["id"], result["distance_km"]) == ("Leeds", pytest.approx(13, abs=1))
    assert Place.objects.count() == 2


def test_unknown_place_matches_by_its_words(api):
    post(api, "Zorbton Campus", "Zorbton, Leeds", "Kent", "Leeds")

    assert found(api, near="zorbton") == {"Zorbton Campus", "Zorbton, Leeds"}
    assert found(api, near="Kent") == {"Kent"}


def test_job_in_several_towns_is_near_each(api):
    post(api, "London or Manchester")
    assert found(api, near="Manchester") == found(api, near="London") == {"London or Manchester"}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("北京", "北京市朝阳区"), ("朝阳", "北京市朝阳区"), ("京都", "京都府"), ("東京", "東京都"), ("Lodz", "Łódź")],
)
def test_location_is_found_in_any_script(api, typed, expected):
    post(api, "北京市朝阳区", "京都府", "東京都", "Łódź", "南京市")
    assert found(api, location=typed) == {expected}


def test_stated_country_and_coordinates_win(api):
    leeds = {"title": "Cook", "location": "Leeds"}
    jobs = {
        "al": {"country": "usa"},
        "hull": {"latitude": 53.74, "longitude": -0.33},
        "zero": {"latitude": 0, "longitude": 0},
    }
    api.post("jobs/", [{"id": ref, "company": ref, **leeds, **job} for ref, job in jobs.items()])

    assert found(api, near="Birmingham, AL", radius_km=40) == {"al"}
    assert found(api, near="Hull, UK") == {"hull"}
    assert found(api, near="Leeds, UK") == {"zero"}
    record = api.get("jobs/al/")
    assert (record["country"], record["latitude"]) == ("US", None)
    assert record["inferred"]["latitude"] == pytest.approx(33.55, abs=0.05)


def test_unreadable_values_are_left_empty_and_reported(api):
    bad = {"level": "wizard", "workplace": "moon", "country": "Narnia", "latitude": 91, "longitude": "west"}

    reply = api.post("jobs/", {"id": "j", "title": "Junior Cook", "location": "Leeds", **bad})

    assert (reply["created"], {warning["field"] for warning in reply["warnings"]}) == (1, set(bad))
    assert not any(api.get("jobs/j/")[name] for name in bad)
    assert found(api, near="Leeds", level="entry") == {"j"}


def test_sites_country_settles_which_town_is_meant(api, settings):
    post(api, "Birmingham")
    assert found(api, near="Coventry, UK", radius_km=40) == {"Birmingham"}

    post(api, "Dallas, TX", "Denver")
    refresh_inferred()
    assert found(api, near="Hoover, AL") == found(api, near="Birmingham") == {"Birmingham"}

    settings.KINDRED_COUNTRY = "GB"
    refresh_inferred()
    assert found(api, near="Hoover, AL") == set()


def test_typed_place_is_the_one_where_the_site_has_jobs(api):
    post(api, "Portland, ME")
    assert found(api, near="Portland") == {"Portland, ME"}


def test_company_workplace_level_and_date_filter_every_page(api):
    wanted = {"company": "Açme Ltd.", "workplace": "hybrid", "level": "senior", "posted_at": "2026-03-02"}
    others = {"company": "Acme", "workplace": "remote", "level": "mid", "posted_at": "2026-03-01T23:59:59Z"}
    jobs = [{"id": name, **wanted, name: value} for name, value in others.items()] + [
        {"id": ref, **wanted} for ref in "ab"
    ]
    api.post("jobs/", [{"title": f"Cook {job['id']}", **job} for job in jobs])
    query = {"company": "acme ltd", "workplace": "hybrid", "level": ["senior", "manager"], "posted_after": "2026-03-02"}

    first = api.get("recommendations/jobs/", limit=1, **query)
    second = api.get(first["next"])

    assert found(api, **query) == {job["id"] for job in first["results"] + second["results"]} == {"a", "b"}
    assert second["next"] is None


@pytest.mark.parametrize(
    "query",
    [
        {"near": "95,10"},
        {"near": [f"Town {number}" for number in range(51)]},
        {"radius_km": "-1"},
        {"radius_km": "nan"},
        {"level": "boss"},
        {"workplace": "moon"},
        {"posted_after": "lately"},
    ],
)
@pytest.mark.parametrize("path", LISTS)
def test_bad_filter_is_refused_by_name(api, path, query):
    reply = api.call("GET", path, **query)
    assert (reply.status_code, reply.json()["detail"].split()[0]) == (400, *query)


def test_jobs_of_an_earlier_release_are_read_again(api):
    api.post("jobs/", {"id": "j", "title": "Senior Cook (hybrid)", "location": "Bradford"})
    query = {"near": "Leeds", "level": "senior", "workplace": "hybrid"}
    blank = {"level_key": "", "workplace_key": "", "area_key": "", "x": None, "y": None, "z": None}
    Job.objects.update(inference_version=0, **blank)
    Place.objects.all().delete()
    assert found(api, **query) == set()

    refresh_inferred()

    assert found(api, **query) == {"j"}


def test_migration_makes_the_keys_that_a_save_does(api):
    names = "Łódź", "北京市朝阳区", "東京都 Minato", "Tromsø, NO", "?"
    api.post("jobs/", [{"id": name, "title": "Cook", "location": name, "company": name} for name in names])
    keys = Job.objects.order_by("pk").values_list("place_key", "company_key")
    saved = list(keys.all())
    Job.objects.update(place_key="", company_key="")

    import_module("jobs.migrations.0015_filter_keys").make_keys(apps, SimpleNamespace(connection=connection))

    assert list(keys.all()) == saved


def test_card_gives_the_distance_from_the_persons_place(api, client):
    post(api, "York")
    user = make_member(api)
    api.post("users/", {"id": user.ref, "location": ["Leeds"]})
    client.force_login(user)

    assert "York (35 km away)" in words(client.get("/matches/"))


def test_jobs_page_says_that_it_is_hybrid(api, client):
    api.post("jobs/", {"id": "j", "title": "Cook", "location": "Leeds", "description": "Home working 2 days a week."})
    assert "Leeds Hybrid" in words(client.get("/jobs/j/"))
