import pytest

from tests.support.site import events_of, fill_board, listed, words


def test_a_title_outranks_a_mention_and_closed_jobs_stay_out(api, client):
    api.post(
        "jobs/",
        [
            {"id": "title", "title": "Florist", "posted_at": "2020-01-01"},
            {"id": "mention", "title": "Driver", "description": "Deliver for a florist."},
            {"id": "closed", "title": "Florist", "status": "closed"},
            {"id": "other", "title": "Baker"},
        ],
    )
    assert listed(client.get("/jobs/", {"q": "florists"})) == ["title", "mention"]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({"location": "york"}, [1, 3]),
        ({"employment_type": "Part Time"}, [2, 3]),
        ({"salary_min": "3400"}, [2, 3]),
        ({"location": "Leeds", "employment_type": "full-time"}, [0]),
    ],
)
def test_filters_come_from_the_address(board, client, query, numbers):
    found = listed(client.get("/jobs/", {"category": "Chef work", **query}))
    assert sorted(found) == [f"chef/{n}" for n in numbers]


def test_paging_keeps_the_filters_and_repeats_nothing(api, client):
    fill_board(api, 12)
    first = client.get("/jobs/", {"location": "Leeds"})
    assert 'href="?location=Leeds&amp;page=2"' in first.text
    second = client.get("/jobs/", {"location": "Leeds", "page": 2})
    assert (len(listed(first)), len(set(listed(first) + listed(second)))) == (20, 24)


def test_counting_stops_at_a_limit_and_paging_does_not(api, client, monkeypatch):
    monkeypatch.setattr("portal.jobs.search.MAX_COUNTED", 25)
    api.post("jobs/", [{"id": f"welder/{number}", "title": "Welder"} for number in range(45)])

    pages = [client.get("/jobs/", {"q": "welder", "page": number}) for number in (1, 2, 3)]

    assert ["More than 25 jobs" in words(pages[0]), "Page 1 of" in words(pages[0])] == [True, False]
    assert 'rel="next"' in pages[1].text
    assert ["45 jobs" in words(pages[2]), "Page 3 of 3" in words(pages[2])] == [True, True]
    assert len({ref for page in pages for ref in listed(page)}) == 45


def test_a_search_is_recorded_once(ada, client):
    for query in ({"q": "night  nurse"}, {"q": "night nurse", "location": "York"}, {"location": "York"}):
        client.get("/jobs/", query)
    assert events_of(ada) == [("search", "night nurse")]


def test_a_misspelt_skill_is_offered_again(board, client):
    assert "Did you mean: Phlebotomy" in words(client.get("/jobs/", {"q": "phlebotmy"}))


@pytest.mark.parametrize("name", ["q", "location", "category", "employment_type", "salary_min", "page"])
def test_no_query_breaks_the_page(ada, client, name):
    for value in ("a\0b", '"nurse" OR (* -', "<script>x</script>", "x" * 600, "nan", "-1", "9" * 30, "%_\\"):
        reply = client.get("/jobs/", {name: value})
        assert reply.status_code == 200
        assert "<script>x" not in reply.text


def test_more_matches_follow_without_repeats(ada, client):
    first = client.get("/")
    second = client.get("/matches/", {"after": first.context["after"]})
    assert (len(listed(first)), len(set(listed(first) + listed(second)))) == (10, 16)
    assert "More jobs" not in words(second)
    assert client.get("/matches/", {"after": "forged"}).url == "/matches/"
