"""What a search finds, in which order, and what it says of the rest."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import ago
from tests.support.search import BOOKS, CODING, NURSING, job


def matches(reply):
    return [(result["id"], result["match"]) for result in reply["results"]]


def test_title_leads_the_description_and_closed_jobs_stay_out(board):
    board.add(
        job("text", "Fitter", "<p>You work beside <b>welders</b>. Welders, welders.</p>"),
        job("title", "Welder"),
        job("closed", "Welder", status="closed"),
        job("later", "Welder", posted_at=ago(days=-3)),
        job("other", "Florist"),
    )

    assert board.ids("welders") == ["title", "text"]


def test_related_jobs_follow_the_exact_ones_and_are_not_counted(with_encoder):
    titles = {"a": "Attorney", "l": "Lawyer", "c": "Legal Counsel", "f": "Florist", "s": "Sawyer"}
    with_encoder.add(*(job(ref, title) for ref, title in titles.items()))

    reply = with_encoder.search("attorney")

    assert matches(reply) == [("a", "exact"), ("l", "related"), ("c", "related")]
    assert reply["total"] == 1


def test_job_that_is_newer_than_the_build_is_found_by_meaning(with_encoder):
    with_encoder.add(job("f", "Florist"))

    with_encoder.api.post("jobs/", job("l", "Lawyer"))

    assert matches(with_encoder.search("attorney")) == [("l", "related")]


def test_job_that_reads_like_the_best_results_is_related(board):
    board.add(job("n", "Nurse", NURSING), job("s", "Sister", NURSING), job("p", "Potter", "Throw clay."))

    assert matches(board.search("nurse")) == [("n", "exact"), ("s", "related")]


def test_word_of_many_titles_matches_exactly_only_in_a_title(unbuilt):
    clerk = job("clerk", "Clerk", "Report to the accountant.")
    unbuilt.add(*(job(f"a{n}", "Accountant", BOOKS) for n in range(6)), clerk)

    reply = unbuilt.search("accountant")

    assert (reply["total"], matches(reply)[-1]) == (6, ("clerk", "related"))


def test_words_after_the_head_word_may_stand_anywhere(unbuilt):
    porters = [job(f"p{n}", "Night Porter") for n in range(5)]
    unbuilt.add(*porters, *(job(f"c{n}", "Cook") for n in range(5)), job("late", "Cook", "You work at night."))
    unbuilt.add(job("more", "Driver", "Mostly at night. " * 3), *(job(f"d{n}", "Baker", "Night.") for n in range(40)))

    assert unbuilt.exact("cook night") == ["late"]


def test_mere_mention_gives_way_to_a_title_that_means_the_same(with_encoder):
    with_encoder.add(job("clerk", "Bank Teller", "Check each power of attorney."), job("lawyer", "Lawyer"))

    assert matches(with_encoder.search("attorney")) == [("lawyer", "related"), ("clerk", "related")]


def test_word_that_the_site_lacks_finds_its_other_forms(with_encoder):
    with_encoder.add(job("store", "Storekeeper"), job("books", "Accounts Assistant", skills=["Bookkeeping"]))

    assert with_encoder.ids("bookkeeper")[0] == "books"


def test_text_that_most_jobs_share_relates_none(unbuilt):
    titles = ["Chef", "Nurse", "Welder", "Driver", "Clerk", "Potter", "Tailor", "Pilot", "Miner", "Judge"]
    unbuilt.add(*(job(title, title, "We offer a pension and a friendly team.") for title in titles))

    assert unbuilt.ids("chef") == ["Chef"]


def test_nonsense_and_operators_find_nothing(board):
    board.add(job("w", "Welder"), job("n", "Nurse", NURSING), job("z", "门店销售员"), job("q", "Assistant QS"))
    queries = ["qwertyuiop", "xyzzy plugh", "12345678", "🙂", '"', "* & | ! \\", "'; --", "%s %(x)s", "工程师", "ሰላም"]

    assert {query: board.ids(query) for query in queries} == {query: [] for query in queries}


def test_advert_takes_one_place_and_its_newest_post_stands_for_it(board):
    posts = [job(f"r{n}", "Technician", "Mend lifts.", company="Acme", posted_at=ago(days=n + 1)) for n in range(9)]
    board.add(*posts, job("other", "Lab Technician"))

    assert (board.ids("technician"), board.search("technician")["total"]) == (["r0", "other"], 2)
    assert len(board.ids("")) == board.search("")["total"] == 10


def test_one_companys_like_posts_give_way_to_others(unbuilt):
    chain = [job(f"c{n}", "Barista", company="Chain", location=f"Branch {n}") for n in range(6)]
    unbuilt.add(*chain, job("own", "Senior Barista"))

    assert unbuilt.ids("barista").index("own") <= 2


def test_changes_show_in_the_next_search(board):
    board.add(job("a", "Welder"), job("b", "Welder", "Pipes."), job("c", "Cook"))

    board.api.ok("PATCH", "jobs/a/", {"status": "closed"})
    board.api.ok("PATCH", "jobs/b/", {"title": "Plumber", "location": "Hull"})
    board.api.post("jobs/", job("d", "Night Welder"))

    assert (board.exact("welder"), board.exact("plumber pipe")) == (["d"], ["b"])
    assert (board.ids("pipe", location="hull"), board.ids("pipe", location="hul")) == (["b"], [])
    assert board.ids("", location="?!") == []


def test_user_decides_among_equal_matches_but_not_against_a_better_one(board):
    board.add(
        job("java", "Developer", CODING, skills=["Java"]),
        job("ruby", "Developer", CODING, skills=["Ruby"]),
        job("sales", "Sales Manager", "Sell to developers.", skills=["Ruby", "Java"]),
    )
    board.api.post("users/", [{"id": name, "skills": [name]} for name in ("Java", "Ruby")])

    assert board.ids("developer", user="Java") == ["java", "ruby", "sales"]
    assert board.ids("developer", user="Ruby") == ["ruby", "java", "sales"]

    board.api.post("users/", [{"id": name, "personalise": False} for name in ("Java", "Ruby")])
    assert board.ids("developer", user="Java") == board.ids("developer", user="Ruby") == board.ids("developer")


def test_preferences_reach_past_the_best_hundred_matches(unbuilt):
    unbuilt.add(
        job("part", "Cook for a school", employment_type=["Part Time"]),
        job("hidden", "Cook", company="Acme", employment_type=["Part Time"]),
        *(job(f"j{n}", "Cook for a school", employment_type=["Full Time"]) for n in range(120)),
    )
    unbuilt.api.post("users/", {"id": "ann", "employment_type": ["Part Time"], "hidden_companies": ["Acme"]})

    assert unbuilt.ids("cook")[0] == "hidden"
    assert unbuilt.ids("school cook", user="ann")[0] == "part"
    assert unbuilt.ids("cook", user="ann").index("part") <= 1


def test_near_copy_from_an_agency_gives_way(unbuilt):
    advert = " ".join(f"Duty {n} is to weld part {n * 7}." for n in range(20))
    unbuilt.add(*(job(f"c{n}", "Welder", f"{advert} Ref {n}") for n in range(5)), job("own", "Pipe Welder", "Weld."))

    assert unbuilt.ids("welder").index("own") <= 3


@pytest.fixture
def cooks(board):
    return board.add(
        job("old", "Cook", location="York", country="GB", salary_max=3000, posted_at=ago(days=20)),
        job("new", "Night Cook", location="London", country="GB", salary_max=2000, posted_at=ago(hours=2)),
        job("mid", "Head Cook", location="Leeds", country="GB", posted_at=ago(days=3), url="https://example.com/1"),
    )


@pytest.mark.parametrize("query", ["cook", ""])
def test_sorting(cooks, query):
    near = {"near": "Leeds", "radius_km": 400}

    assert cooks.pages(query, sort="date", limit=1) == ["new", "mid", "old"]
    assert cooks.pages(query, sort="salary", limit=1) == ["old", "new", "mid"]
    assert cooks.pages(query, sort="distance", limit=1, **near) == ["mid", "old", "new"]
    assert cooks.search(query, sort="distance", **near)["results"][1]["distance_km"] == pytest.approx(36, abs=3)
    assert cooks.api.call("GET", "jobs/", q=query, sort="distance").status_code == 400


def test_town_after_near_takes_in_the_towns_round_it(unbuilt):
    unbuilt.add(*(job(town, "Cook", location=town, country="GB") for town in ("Bradford", "London")))

    assert (unbuilt.search("cook near leeds")["filters"], unbuilt.ids("cook near leeds")) == (
        {"near": ["Leeds"]},
        ["Bradford"],
    )


def test_region_is_a_filter_and_the_sites_own_country_is_none(unbuilt, settings):
    settings.KINDRED_COUNTRY = "GB"
    unbuilt.add(*(job(town, "Cook", "Best in Wales.", location=town) for town in ("Cardiff", "Leeds", "Our kitchen")))

    assert (unbuilt.ids("cook in wales"), len(unbuilt.ids("cook in uk"))) == (["Cardiff"], 3)


def test_result_is_a_whole_card_and_the_reply_names_the_words_to_mark(unbuilt):
    details = {"salary_min": 900.0, "url": "https://example.com/1", "employment_type": ["Part Time"]}
    unbuilt.add(job("a", "Senior Técnicos", location="Remote", attributes={"logo": "a.png"}, **details))

    reply = unbuilt.search("tecnico")

    assert reply["results"][0].items() >= (details | {"workplace": "remote", "attributes": {"logo": "a.png"}}).items()
    assert reply["marked"] == ["Técnicos"]
    card = {name: reply["results"][0][name] for name in (*details, "workplace", "attributes", "salary_period")}
    assert unbuilt.api.recommend("jobs")[0].items() >= card.items()


@pytest.mark.parametrize("query", ["cook", ""])
@pytest.mark.parametrize("sort", ["relevance", "date"])
def test_posting_and_closing_between_pages_neither_repeats_nor_skips(board, query, sort):
    board.add(*(job(f"j{n}", f"Cook {'grade ' * (n % 4)}{n}", posted_at=ago(hours=n + 1)) for n in range(12)))
    first = board.ids(query, sort=sort)[0]
    changes = [job("new1", "Cook"), {"id": first, "title": "Cook", "status": "closed"}]

    listed = board.pages(query, lambda: changes and board.api.post("jobs/", changes.pop(0)), limit=4, sort=sort)

    assert len(listed) == len(set(listed))
    assert set(listed) - {"new1"} == {f"j{n}" for n in range(12)}


def test_paging_goes_on_past_what_a_cursor_can_list(unbuilt, monkeypatch):
    monkeypatch.setattr("recommender.serving.cursors.MAX_SHOWN", 25)
    unbuilt.add(*(job(f"j{n}", "Cook", "Stir. " * (n % 7)) for n in range(130)), job("c", "Cooking Teacher", "Stir."))

    listed = unbuilt.pages("cook", limit=10)

    assert listed[:100] == unbuilt.ids("cook", limit=100)
    assert sorted(listed) == sorted(["c", *(f"j{n}" for n in range(130))])
    assert unbuilt.pages("cook", limit=10, offset=95) == listed[95:]


def test_long_query_and_foreign_cursor_are_refused(unbuilt):
    unbuilt.add(job("a", "Cook"), job("b", "Cook"))
    list_cursor = unbuilt.api.get("recommendations/jobs/", limit=1)["next"].partition("=")[2].replace("%3A", ":")

    too_long = unbuilt.api.call("GET", "jobs/", q="a" * 301)

    assert (too_long.status_code, "300" in too_long.json()["detail"]) == (400, True)
    assert [unbuilt.api.call("GET", "jobs/", cursor=cursor).status_code for cursor in ("x", list_cursor)] == [400, 400]


def test_any_text_gets_an_answer(with_encoder):
    with_encoder.add(job("a", "Cook", NURSING, location="Leeds", employment_type=["Part Time"]), job("b", "软件工程师"))
    pieces = st.sampled_from(
        ['"', " ", " in ", "near ", "cook", "leeds", "part time", "工程", "jobs", "-", "e", "ﬃ", "İ"]
    )

    @settings(max_examples=150)
    @given(st.lists(pieces | st.text(st.characters(exclude_categories=["C"]), max_size=50), max_size=5).map("".join))
    def check(query):
        kinds = [result["match"] for result in with_encoder.search(query)["results"]]
        assert kinds == sorted(kinds)
        with_encoder.api.get("completions/", q=query)

    check()
