import pytest

from jobs.models import Place
from jobs.refresh import refresh_inferred
from tests.support.forms import form_on

LIST = "/admin/jobs/place/"


@pytest.fixture(autouse=True)
def _jobs(api):
    locations = "Leeds", "York", "The Works", "Works North", "Islandwide"
    api.post("jobs/", [{"id": location, "title": f"Cook {location}", "location": location} for location in locations])


def edit(client, name, **values):
    address = f"{LIST}{Place.objects.get(name=name).pk}/change/"
    return client.post(address, form_on(client.get(address)) | values)


def act(client, action, name):
    client.post(LIST, {"action": action, "_selected_action": Place.objects.get(name=name).pk})


def near(api, place):
    return set(api.ids("jobs", near=place))


def test_corrected_place_moves_its_jobs_and_those_to_come(admin_client, api, settings):
    edit(admin_client, "The Works", town="Bradford")
    api.post("jobs/", {"id": "later", "title": "Baker", "location": "THE WORKS"})
    assert near(api, "Leeds") == near(api, "the works") == {"Leeds", "The Works", "later"}

    edit(admin_client, "The Works", latitude="53.96", longitude="-1.08")
    settings.KINDRED_COUNTRY = "FR"
    refresh_inferred()
    assert near(api, "York, UK") == {"York", "The Works", "later"}

    act(admin_client, "forget", "The Works")
    assert near(api, "York, UK") == {"York"}


def test_alias_means_its_place_until_it_is_removed(admin_client, api):
    edit(admin_client, "York", other_names="Works North\r\nJorvik HQ")
    assert near(api, "York") == near(api, "jorvik hq") == {"York", "Works North"}
    assert "is an alias of York" in edit(admin_client, "Leeds", other_names="works north").text

    edit(admin_client, "York", other_names="")
    assert (near(api, "York"), near(api, "Works North")) == ({"York"}, {"Works North"})


def test_place_that_is_everywhere_is_near_any_other(admin_client, api):
    assert near(api, "York") == {"York"}

    act(admin_client, "mark_everywhere", "Islandwide")

    assert near(api, "York") == {"York", "Islandwide"}
    assert near(api, "The Works") == {"The Works", "Islandwide"}
    assert len(near(api, "Islandwide")) == 5


def test_added_place_can_be_asked_for_until_it_is_deleted(admin_client, api):
    admin_client.post(f"{LIST}add/", {"name": "Zorb Campus", "town": "Leeds", "other_names": "The Works"})
    assert near(api, "Zorb Campus") == {"Leeds", "The Works"}

    admin_client.post(f"{LIST}{Place.objects.get(name='Zorb Campus').pk}/delete/", {"post": "yes"})

    assert (near(api, "Zorb Campus"), near(api, "Leeds")) == (set(), {"Leeds"})
    assert Place.objects.get(name="The Works").jobs.count() == 1


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"town": "Zorbton"}, "No town of this name"),
        ({"latitude": "53"}, "Give both"),
        ({"latitude": "95", "longitude": "0"}, "from -90 to 90"),
    ],
)
def test_bad_correction_is_refused(admin_client, values, message):
    assert message in edit(admin_client, "The Works", **values).text
    assert not Place.objects.filter(is_corrected=True)


def test_list_shows_unknown_places_and_leads_to_their_jobs(admin_client):
    page = admin_client.get(LIST, {"state": "unknown", "q": "works"}).text
    assert ("The Works" in page, "Islandwide" in page) == (True, False)

    jobs = admin_client.get("/admin/jobs/job/", {"place__id__exact": Place.objects.get(name="York").pk}).text
    assert ("Cook York" in jobs, "Cook Leeds" in jobs) == (True, False)
