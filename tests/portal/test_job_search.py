import re
from html import unescape

import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from portal.jobs.search import SearchForm
from portal.templatetags.marking import marked
from recommender.experiments.models import Impression
from tests.support.api import ago
from tests.support.site import events_of, fill_board, listed, words


def link(reply, name):
    """The address of the link with that text or label."""
    for attributes, text in re.findall(r'<a ((?:"[^"]*"|[^">])*)>(.*?)</a>', reply.text):
        if name == unescape(strip_tags(text)) or f'aria-label="{name}"' in attributes:
            return reply.request["PATH_INFO"] + unescape(re.search(r'href="[^"?]*([^"]*)"', attributes)[1])
    return None


def exact(reply):
    """The ids of the exact matches on a first page, sorted."""
    return sorted(listed(reply)[: reply.context["total"]])


def marks(reply):
    return re.findall("<mark>(.*?)</mark>", reply.text)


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
        ({"location": "York, Leeds"}, [0, 1, 2, 3]),
        ({"near": "Bradford, UK", "radius_km": "20"}, [0, 2]),
        ({"near": "Bradford, UK", "radius_km": "5"}, []),
        ({"near": "Leeds, York", "radius_km": "0"}, [0, 1, 2, 3]),
        ({"company": ["Chef House 1", "chef house 2"]}, [1, 2]),
        ({"salary_min": "40800", "salary_period": "year"}, [2, 3]),
        ({"salary_min": "22", "salary_period": "hour"}, [3]),
        ({"workplace": "remote"}, []),
        ({"level": "executive"}, []),
        ({"posted_after": "2999-01-01"}, []),
        ({"near": "", "radius_km": "25", "posted_within": "", "salary_min": "", "salary_period": "day"}, [0, 1, 2, 3]),
    ],
)
@pytest.mark.parametrize("address", ["/jobs/", "/matches/"])
def test_filters_come_from_the_address(ada, client, address, query, numbers):
    found = listed(client.get(address, {"category": "Chef work", **query}))
    assert sorted(found) == [f"chef/{n}" for n in numbers]


def test_each_option_counts_what_it_would_leave(board, client):
    page = words(client.get("/jobs/", {"q": "chef", "employment_type": "part-time", "near": "Leeds, UK"}))
    assert "Within 25 km (1) Within 50 km (2)" in page
    assert "Last 24 hours (1)" in page
    assert ["Full Time 1" in page, "Part Time 1" in page, "part-time" in page.partition("Apply")[0]] == [
        True,
        True,
        False,
    ]
    assert "Company Chef House 2 1 Apply filters" in page


def test_the_pay_filter_starts_in_the_period_that_most_jobs_state(api, client):
    jobs = [{"id": f"j{pay}", "title": f"Porter {pay}", "salary_min": pay} for pay in (20_000, 30_000, 40_000)]
    api.post("jobs/", [job | {"salary_period": "year"} for job in jobs])
    reply = client.get("/jobs/")
    assert '<option value="year" selected>' in reply.text
    assert sorted(listed(client.get(link(reply, "From $30,000 a year 2")))) == ["j30000", "j40000"]
    assert '<option value="month" selected>' in client.get("/jobs/", {"salary_min": 2000}).text


def test_the_orders_on_offer_and_distances(api, client):
    facts = {"a": ("Leeds, UK", 1000, 9), "b": ("York, UK", 3000, 5), "c": ("Bradford, UK", 2000, 0)}
    for ref, (place, pay, days) in facts.items():
        job = {"id": ref, "title": "Baker", "location": place, "salary_min": pay, "posted_at": ago(days=days)}
        api.post("jobs/", job)
    assert link(client.get("/jobs/", {"q": "baker"}), "Nearest") is None
    reply = client.get("/jobs/", {"q": "baker", "near": "Leeds, UK", "radius_km": 50})
    orders = ["".join(listed(client.get(link(reply, name)))) for name in ("Newest", "Highest pay", "Nearest")]
    assert orders == ["cba", "bca", "acb"]
    assert "Bradford, UK (13 km away)" in words(reply)
    assert listed(client.get("/jobs/", {"posted_within": 7})) == ["c", "b"]


def test_a_filter_from_the_querys_words_comes_off_alone(board, client):
    reply = client.get("/jobs/", {"q": "part time chef jobs in York"})
    assert exact(reply) == ["chef/3"]
    assert exact(client.get(link(reply, "Remove York"))) == ["chef/2", "chef/3"]
    assert exact(client.get(link(reply, "Remove Part Time"))) == ["chef/1", "chef/3"]
    assert len(exact(client.get(link(reply, "Clear filters")))) == 4


def test_a_place_in_a_new_query_replaces_the_last_one(board, client):
    reply = client.get("/jobs/", {"q": "chef in York", "location": "Leeds", "employment_type": "Full Time"})
    assert (exact(reply), link(reply, "Remove Leeds")) == (["chef/1"], None)


@pytest.mark.parametrize("name", ["near", "location"])
def test_an_unknown_place_is_pointed_out(board, client, name):
    reply = client.get("/jobs/", {"q": "chef", name: "York, Qwxz"})
    assert "“Qwxz” is no place that we know" in words(reply)
    assert exact(reply) == ["chef/1", "chef/3"]


def test_a_place_that_only_jobs_name_is_known(api, client):
    api.post("jobs/", {"id": "j", "title": "Porter", "location": "Qwxz Quarter"})
    reply = client.get("/jobs/", {"near": "Qwxz"})
    assert (listed(reply), "no place that we know" in reply.text) == (["j"], False)


def test_a_correction_is_announced_and_can_be_declined(board, client):
    reply = client.get("/jobs/", {"q": "nurse phlebotmy", "location": "York"})
    assert "Showing results for nurse phlebotomy ." in words(reply)
    assert "2 jobs" in words(reply)
    as_typed = client.get(link(reply, "Search for “nurse phlebotmy” as typed"))
    assert as_typed.context["q"] == 'nurse "phlebotmy"'
    assert ["No open job matches" in words(as_typed), "Showing results" in words(as_typed)] == [True, False]
    assert link(as_typed, "Remove York")


def test_related_jobs_follow_under_a_heading_and_are_not_counted(api, client):
    api.post("jobs/", [{"id": "a", "title": "Pastry Chef"}, {"id": "b", "title": "Pastry Cook"}])
    assert re.search("1 job .* Pastry Chef .* Related jobs .* Pastry Cook", words(client.get("/jobs/?q=pastry+chef")))
    assert "Related jobs" not in words(client.get("/jobs/?q=pastry"))


@pytest.mark.parametrize(
    ("job", "query", "matches", "shown"),
    [
        ({"title": "Night <b>Nurses</b>"}, "nurse", ["Nurses"], "Night <b> Nurses </b>"),
        ({"title": "Registered Nurse"}, "RN", ["Registered Nurse"], ""),
        ({"title": "高级软件工程师"}, "工程师", ["工程师"], ""),
        ({"company": "Acme & Sons"}, "porter acme", ["Porter", "Acme"], ""),
        ({"skills": ["Rigging", "Brazing"]}, "brazing", ["Brazing"], "Skills: Brazing"),
        ({"category": ["Hospitality"]}, "hospitality", ["Hospitality"], "Category: Hospitality"),
        ({"description": "<p>Hi.</p><p>Éclairs &lt;i&gt;</p>"}, "eclair", ["Éclairs"], "description: Éclairs <i>"),
        (
            {"description": "Night work. " + "We carry bags. " * 30 + "A night shift. " + "We hold doors. " * 30},
            '"night shift"',
            ["night shift"],
            "In the description: …We carry bags. We carry bags. We carry bags. A night shift .",
        ),
    ],
)
def test_a_card_shows_where_it_matches(api, client, job, query, matches, shown):
    api.post("jobs/", {"id": "j", "title": "Porter"} | job)
    reply = client.get("/jobs/", {"q": query})
    assert marks(reply) == matches
    assert shown in words(reply)


@given(st.lists(st.sampled_from([*"<>&\"' /;工程师", "amp", "mark", "lt", "É", "ß"])).map("".join))
def test_marking_adds_marks_and_changes_nothing_else(text):
    plain = re.sub("</?mark>", "", marked(text, {"amp", "mark", "工程", "程师"}))
    assert "<" not in plain
    assert unescape(plain) == text


@pytest.mark.parametrize("query", [{"q": "house"}, {"q": "house", "sort": "salary"}, {}])
def test_paging_neither_repeats_nor_skips_as_jobs_come_and_go(api, client, query):
    fill_board(api, 24)
    first = client.get("/jobs/", {"location": "Leeds", **query})
    api.post("jobs/", [{"id": ref, "status": "closed"} for ref in listed(first)[:3]])
    api.post("jobs/", {"id": "new", "title": "House Keeper", "location": "Leeds", "salary_min": 99_000})
    seen, reply = listed(first), first
    while more := link(reply, "More jobs"):
        seen += listed(reply := client.get(more))
    expected = [f"{title}/{n}" for title in ("nurse", "developer", "chef", "welder") for n in range(0, 24, 2)]
    assert sorted(ref for ref in seen if ref != "new") == sorted(expected)


def test_a_page_may_be_asked_for_by_number(api, client):
    fill_board(api, 12)
    first, second, third, beyond = (client.get("/jobs/", {"q": "house", "page": number}) for number in (1, 2, 3, 70))
    assert len({*listed(first), *listed(second), *listed(third)}) == 48
    assert listed(client.get(link(second, "More jobs"))) == listed(third) == listed(beyond)
    assert link(third, "Back to the first") == client.get("/jobs/?q=house&after=forged").url == "/jobs/?q=house"


def test_a_total_is_a_floor_while_too_many_jobs_await_a_build(board, client, monkeypatch):
    monkeypatch.setattr("recommender.serving.job_overlay.MAX_CHANGED", 3)
    assert "At least 4 jobs" in words(client.get("/jobs/", {"q": "chef"}))


def test_an_empty_page_says_whether_the_filters_are_why(board, client):
    reply = client.get("/jobs/", {"q": "remote chef"})
    assert len(exact(client.get(link(reply, "See 4 jobs without the filters")))) == 4
    assert "Check the spelling" in words(client.get("/jobs/", {"q": "remote zzqx"}))


def test_a_query_past_the_limit_is_refused_and_kept(board, client):
    reply = client.get("/jobs/", {"q": "chef " * 60 + "x"})
    assert "Your search: This has 301 characters, and the limit is 300." in words(reply)
    assert (listed(reply), "chef x" in reply.text, Impression.objects.count()) == ([], True, 0)
    assert client.get("/job/completions/", {"q": "x" * 301}).status_code == 400


def test_only_a_persons_first_look_is_a_new_search(api, client):
    fill_board(api, 6)
    first = client.get("/jobs/?q=house")
    assert f"?list={Impression.objects.get().list_id}" in first.text
    client.get(link(first, "More jobs"))
    client.get("/jobs/?q=house", headers={"Cache-Control": "max-age=0"})
    for query in ("house&sort=date", "chef"):
        client.get(f"/jobs/?q={query}", headers={"Referer": "http://testserver/jobs/?q=house"})
    for headers in ({"User-Agent": "Googlebot/2.1"}, {"Sec-Purpose": "prefetch"}):
        assert "?list=" not in client.get("/jobs/?q=house", headers=headers).text
    recorded = Impression.objects.order_by("pk").values_list("query", "total", "starts_search")
    assert list(recorded) == [("house", 24, True), *[("house", 24, False)] * 3, ("chef", 6, True)]


def test_a_search_is_recorded_once(ada, client):
    for query in ({"q": "night  nurse"}, {"q": "night nurse", "location": "York"}, {"location": "York"}):
        client.get("/jobs/", query)
    assert events_of(ada) == [("search", "night nurse")]


@pytest.mark.parametrize("name", [*SearchForm.base_fields, "page"])
def test_no_query_breaks_the_page(ada, client, name):
    for value in ("a\0b", '"nurse" OR (* -', "<script>x</script>", "x" * 600, "nan", "-1", "9" * 30, "%_\\", "a," * 99):
        for address in ("/jobs/", "/matches/"):
            reply = client.get(address, {"near": "York", "salary_min": "1", name: value})
            assert reply.status_code == 200
            assert "<script>x" not in reply.text


def test_more_matches_follow_without_repeats(ada, client):
    first = client.get("/")
    second = client.get("/matches/", {"after": first.context["after"]})
    assert (len(listed(first)), len(set(listed(first) + listed(second)))) == (10, 16)
    assert "More jobs" not in words(second)
    assert client.get("/matches/", {"after": "forged"}).url == "/matches/"


def test_more_matches_keep_the_filters(api, ada, client):
    fill_board(api, 8)
    first = client.get("/matches/", {"location": "York"})
    found = listed(first) + listed(client.get(link(first, "More jobs")))
    assert (len(set(found)), {ref[-1] for ref in found}) == (16, set("1357"))


def actions(reply):
    forms = re.findall(r'<form id="actions-.*?</form>', reply.text, re.DOTALL)
    return [re.sub(r'name="(csrfmiddlewaretoken|list)" value="[^"]*"', "", form) for form in forms]


def test_each_card_has_its_own_buttons_with_or_without_a_sites_own_template(api, ada, client, settings):
    api.post("jobs/", {"id": "o'brien & <co>?", "title": "Chef"})
    for address in ("/job/save/chef/1/", "/job/dismiss/chef/2/", "/job/apply/chef/3/"):
        client.post(address)
    shared = actions(client.get("/jobs/?q=chef"))
    own = settings.KINDRED_HOME / "templates" / "portal" / "jobs" / "_actions.html"
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_text('{% include "portal/jobs/_copy.html" %}<i>{{ card.job.title }}</i>')
    copy = own.with_name("_copy.html")
    copy.write_text((settings.BASE_DIR / "templates" / "portal" / "jobs" / "_actions.html").read_text())
    settings.TEMPLATES = [*settings.TEMPLATES]  # empties the cache of templates
    try:
        reply = client.get("/jobs/?q=chef")
    finally:
        own.unlink()
        copy.unlink()
    assert actions(reply) == shared
    assert len(set(shared)) == len(listed(reply)) >= 5
    assert "<i>Chef 0</i>" in reply.text


def test_a_card_names_the_missing_skills_that_the_results_share(api, ada, client):
    usual = [{"id": f"w{n}", "title": "Tinsmith", "company": f"Yard {n}", "skills": ["Brazing"]} for n in range(8)]
    usual[0]["skills"] = ["Brazing", "Juggling"]
    api.post("jobs/", usual)

    cards = client.get("/jobs/", {"q": "tinsmith"}).context["cards"]

    assert [card.missing for card in cards] == [["Brazing"]] * 8


def test_a_town_with_no_jobs_leads_to_the_jobs_elsewhere(api, client):
    guide = {"id": "guide", "title": "Guide", "description": "Lead our tours of Paris."}
    api.post("jobs/", [guide, {"id": "nurse", "title": "Nurse", "location": "Leeds"}])

    reply = client.get("/jobs/", {"q": "nurse in Paris"})

    assert "Within 25 km of Paris, France" in words(reply)
    assert listed(client.get(link(reply, "See 1 job without the filters"))) == ["nurse"]
