"""People get the jobs that they ask for, from a ranker that has learned otherwise."""

import pytest
from django.core.management import call_command

from recommender.serving import job_overlay
from recommender.training.rebuild import rebuild
from tests.support.market import AGENCY_SKILLS, BOOKS, DRIVING, LEADING, RETAIL, SOFT, fill_market, lines_of, teach


@pytest.fixture
def market(api):
    fill_market(api)
    return api


@pytest.fixture
def learned(market):
    teach(market)
    return market


def list_for(api, limit=10, model=None, **profile):
    api.post("users/", {"id": "ann", **profile})
    return api.recommend("jobs", user="ann", limit=limit, **({"model": model} if model else {}))


def ids(results):
    return [result["id"] for result in results]


def lines(results):
    return lines_of(ids(results))


def dismiss(api, jobs, kind="dismiss", **more):
    api.post("events/", [{"user": "ann", "kind": kind, "job": job, **more} for job in jobs])


def test_the_part_time_jobs_of_a_bookkeeper_lead_and_the_rest_say_what_they_miss(learned):
    assert set(lines(list_for(learned, skills=BOOKS))) == {"books"}

    for model in ("ranker", "hybrid", "skills"):
        results = list_for(learned, model=model, employment_type=["part-time"])

        assert lines(results) == ["part"] * 8 + ["books"] * 2
        assert [(job["fits"], job["misses"]) for job in results] == [(True, [])] * 8 + [
            (False, ["employment_type"])
        ] * 2
        assert results[0]["reason"].endswith("As you asked: Part Time")


def test_one_company_takes_three_of_any_ten_places_on_every_page_and_after_dismissals(learned):
    learned.post("users/", {"id": "ann", "skills": AGENCY_SKILLS})
    page, listed = learned.get("recommendations/jobs/", user="ann", limit=7), []
    while len(listed) < 49:
        listed += lines(page["results"])
        page = learned.get(page["next"])

    assert max(listed[start : start + 10].count("royal") for start in range(40)) == 3

    dismiss(learned, [f"royal/{n}" for n in range(10)])
    assert "royal" not in lines(list_for(learned, 30))


def test_a_graduate_gets_entry_level_jobs(learned):
    assert "grad" not in lines(list_for(learned, skills=SOFT))
    assert lines(list_for(learned, level="entry")) == ["grad"] * 10


def test_an_engineering_manager_gets_managers_posts(learned):
    skills = [*LEADING[:3], "Kubernetes", "Java"]

    assert lines(list_for(learned, skills=skills)).count("lead") >= 7
    assert lines(list_for(learned, level="manager")) == ["lead"] * 10


def test_a_wanted_title_outweighs_past_skills_and_views(learned):
    learned.post("events/", [{"user": "ann", "kind": "apply", "job": f"shop/{n}"} for n in range(5)])
    assert set(lines(list_for(learned, skills=RETAIL))) == {"shop"}

    results = list_for(learned, 12, titles=["HR assistant"])

    assert lines(results)[:11] == ["hr"] * 11
    assert results[0]["reason"] == "Matches “HR assistant”, which you want"
    assert (results[11]["fits"], results[11]["misses"]) == (False, ["titles"])
    assert lines(list_for(learned, titles=["forklift driver"], skills=DRIVING)) == ["fork"] * 10


def test_dismissing_managers_posts_brings_other_levels(learned):
    learned.post("users/", {"id": "ann", "skills": SOFT, "hidden_companies": ["Royal Agency"]})
    before = list_for(learned)
    assert lines(before) == ["boss"] * 10
    dismissed = [job["id"] for job in before[:9]]

    dismiss(learned, dismissed)
    assert not {job["level"] for job in list_for(learned)} & {"manager", "executive"}

    dismiss(learned, dismissed, "undismiss")
    assert ids(list_for(learned)) == ids(before)


def test_reasons_name_skills_and_missing_skills_are_the_few_that_the_work_needs(learned):
    for job in list_for(learned, skills=BOOKS[:3]):
        assert set(job["missing_skills"]) == {"Bank Reconciliation", "Credit Control"}
    reasons = {job["reason"] for job in learned.recommend("jobs", skill=["Agile", "Budgeting"], limit=3)}
    assert reasons == {"Asks for Budgeting and Agile, which you have"}


def test_with_personalisation_off_nothing_is_missing_and_only_hidden_employers_count(market):
    stranger = market.ids("jobs", limit=100)
    market.post("jobs/", {"id": "lone", "title": "Porter", "skills": ["Trolleys"], "company": "Fork Firm 10"})
    profile = {"skills": BOOKS[:2], "titles": ["Bookkeeper"], "level": "senior", "hidden_companies": ["FORK firm 10"]}

    results = list_for(market, 50, personalise=False, **profile)

    assert stranger[0] == "fork/10"
    assert [job["id"] for job in results[:5]] == stranger[1:6]
    assert {(job["fits"], *job["missing_skills"]) for job in results} == {(True,)}
    assert market.recommend("doors", user="ann") == []


def test_a_visitor_gives_titles_and_learns_which_skills_are_unknown(market):
    reply = market.get(
        "recommendations/jobs/", title=["forklfit driver", "hr assistant"], skill=["Loading", "Zzz"], limit=22
    )

    assert sorted(lines(reply["results"])) == ["fork"] * 11 + ["hr"] * 11
    assert reply["unknown"] == ["Zzz"]
    assert {job["fits"] for job in market.get(reply["next"])["results"]} == {False}
    assert market.call("GET", "recommendations/jobs/", title=list("abcdefghijk")).status_code == 400


def test_the_encoder_orders_a_first_list_and_a_new_job_is_not_behind_for_lack_of_a_vector(encoder, api):
    doctor = {"title": "Doctor", "skills": ["Diagnosis", "Prescribing"], "posted_at": "2024-05-17"}
    jobs = [doctor | {"id": f"doctor/{n}"} for n in range(5)]
    jobs += [
        doctor | {"id": f"{title}/0", "title": title, "skills": ["Diagnosis"]} for title in ("Physician", "Mechanic")
    ]
    api.post("jobs/", jobs)
    rebuild("jobs")
    api.post("jobs/", doctor | {"id": "doctor/new"})

    assert lines(list_for(api, skills=doctor["skills"])) == ["doctor"] * 6 + ["Physician", "Mechanic"]


def test_a_word_of_rank_does_not_make_two_jobs_alike(api):
    titles = {"other": "Senior Engineer", "plain": "Data Engineer", "senior": "Senior Data Engineer"}
    api.post("jobs/", [{"id": ref, "title": title} for ref, title in titles.items()])

    results = list_for(api, titles=["Senior Data Engineer"], level="senior")

    assert [(job["id"], job["misses"]) for job in results] == [
        ("senior", []),
        ("plain", ["level"]),
        ("other", ["titles"]),
    ]


def test_a_title_is_understood_by_its_meaning(encoder, learned):
    assert lines(list_for(learned, titles=["personnel assistant"], skills=RETAIL)) == ["hr"] * 10


@pytest.mark.parametrize("overlay_cap", [2_000, 0])
def test_pay_and_place_are_met_by_a_job_that_states_neither(api, monkeypatch, settings, overlay_cap):
    monkeypatch.setattr(job_overlay, "MAX_CHANGED", overlay_cap)
    good = {"location": "Leeds", "salary_max": 3_000, "salary_period": "month"}
    changes = {
        "good": {},
        "nearby": {"location": "Bradford"},
        "unpaid": {"salary_max": None},
        "abroad-pay": {"salary_max": 900, "currency": "KWD"},
        "nowhere": {"location": ""},
        "remote": {"location": "Cardiff", "workplace": "remote"},
        "far": {"location": "York"},
        "poor": {"salary_max": 12, "salary_period": "hour"},
        "hybrid": {"workplace": "hybrid"},
        "both": {"location": "Cardiff", "salary_max": 2_000},
    }
    settings.KINDRED_COUNTRY = "GB"
    api.post("jobs/", [{"id": ref, "title": "Bookkeeper", **good, **change} for ref, change in changes.items()])
    wishes = {"location": ["Leeds"], "radius_km": 20, "workplace": ["onsite", "remote"]}

    results = list_for(api, titles=["bookkeeper"], salary_min=30_000, salary_period="year", **wishes)

    assert [job["fits"] for job in results] == [True] * 6 + [False] * 4
    assert results[-1]["id"] == "both"
    assert {job["id"]: job["misses"] for job in results[6:]} == {
        "far": ["location"],
        "poor": ["salary_min"],
        "hybrid": ["workplace"],
        "both": ["salary_min", "location"],
    }


@pytest.mark.parametrize(
    ("reason", "job", "is_gone"),
    [
        ("employer", "royal/0", lambda job: job["company"] == "Royal Agency"),
        ("kind", "boss/0", lambda job: job["title"] == "Operations Manager"),
        ("level", "boss/0", lambda job: job["level"] == "manager"),
        ("place", "boss/0", lambda job: job["location"] == "Leeds"),
        ("pay", "boss/20", lambda job: int(job["id"].partition("/")[2]) <= 20),
    ],
)
def test_the_next_list_shows_why_a_job_was_dismissed_until_that_is_undone(market, reason, job, is_gone):
    before = list_for(market, skills=AGENCY_SKILLS if reason == "employer" else SOFT)
    dismiss(market, [job])
    assert any(map(is_gone, list_for(market, 30)))

    dismiss(market, [job], reason=reason)
    assert not any(map(is_gone, list_for(market)))

    dismiss(market, [job], "undismiss")
    assert ids(list_for(market)) == ids(before)
    assert market.get("users/ann/")["hidden_companies"] == []


def test_an_employer_that_was_shown_again_stays_so_when_old_events_are_sent_again(market):
    event = {"user": "ann", "kind": "dismiss", "job": "royal/0", "reason": "employer", "at": "2024-05-17T09:30:00Z"}
    market.post("events/", event)
    market.ok("DELETE", "jobs/royal/0/")
    assert market.get("users/ann/")["hidden_companies"] == ["Royal Agency"]
    assert "royal" not in lines_of(market.ids("similar-jobs", job="royal/1", user="ann"))

    market.post("events/", event | {"job": "royal/2"})
    market.ok("PATCH", "users/ann/", {"hidden_companies": []})
    market.post("events/", event | {"job": "royal/2"})

    assert market.get("users/ann/")["hidden_companies"] == []


def test_preferences_are_stored_as_sent_and_an_unreadable_one_is_reported(api, settings):
    stated = {
        "titles": ["HR Assistant"],
        "level": "entry",
        "salary_min": 14.5,
        "salary_period": "hour",
        "workplace": ["hybrid", "remote"],
        "radius_km": 10,
        "hidden_companies": ["Acme"],
    }
    api.post("users/", {"id": "ann", **stated})
    assert stated.items() <= api.get("users/ann/").items()
    assert api.post("users/", {"id": "ann", **stated})["unchanged"] == 1

    reply = api.post("users/", {"id": "bob", "level": "wizard", "radius_km": -1, "salary_min": 3_000})

    assert [warning["field"] for warning in reply["warnings"]] == ["level", "radius_km"]
    assert {"level": "", "radius_km": None, "salary_period": "month"}.items() <= api.get("users/bob/").items()


@pytest.mark.parametrize("title", ["!!!", "the", '"', "zzqx wvkk", "看護師", "a " * 99])
def test_a_title_that_no_job_has_leaves_the_list_to_the_skills(api, title):
    assert api.recommend("jobs", title=title) == []
    fill_market(api)

    results = list_for(api, titles=[title], skills=BOOKS, salary_min=100)

    assert set(lines(results)) <= {"books", "part"}
    assert [job["misses"] for job in results] == [["titles"]] * 10


def test_preferences_come_from_a_file(api, tmp_path):
    path = tmp_path / "profiles.csv"
    path.write_text(
        "user_id,titles,level,salary_min,salary_period,workplace,location,radius_km,hidden_companies\n"
        'ann,"Engineer, Process|Chemist",Senior,"45,000",per annum,hybrid|remote,Leeds,15,"Acme, Inc."\n'
        "bob,,band 5,competitive,,,,,\n"
    )

    call_command("ingest", "profiles", str(path))

    assert {
        "titles": ["Engineer, Process", "Chemist"],
        "level": "senior",
        "salary_min": 45_000,
        "salary_period": "year",
        "workplace": ["hybrid", "remote"],
        "radius_km": 15,
        "hidden_companies": ["Acme, Inc."],
    }.items() <= api.get("users/ann/").items()
    assert {"level": "", "salary_min": None}.items() <= api.get("users/bob/").items()


def test_a_result_has_the_pay_that_a_card_would_show(api, settings):
    settings.KINDRED_CURRENCY = "GBP"
    pay = {"own": {"salary_max": 3_000}, "euros": {"salary_max": 2_000, "currency": "EUR"}, "token": {"salary_max": 1}}
    api.post("jobs/", [{"id": ref, "title": ref, "salary_period": "month", **more} for ref, more in pay.items()])

    shown = {job["id"]: (job["salary_max"], job["currency"]) for job in api.recommend("jobs")}

    assert shown == {"own": (3_000, "GBP"), "euros": (2_000, "EUR"), "token": (None, "GBP")}


@pytest.mark.parametrize(
    ("dismissed", "hidden"),
    [("HR Assistant Manager", {"HR Assistant Manager"}), ("HR Assistant", {"HR Assistant", "HR Assistant Manager"})],
)
def test_a_dismissed_kind_spares_a_wanted_title_unless_it_is_that_title(api, dismissed, hidden):
    titles = "HR Assistant", "HR Assistant Manager", "Shop Manager", "Cook"
    jobs = [{"id": f"{title}/{n}", "title": title, "company": f"{title} {n}"} for title in titles for n in range(3)]
    api.post("jobs/", jobs)
    api.post("users/", {"id": "ann", "titles": ["hr assistant", "?"]})

    dismiss(api, [f"{dismissed}/0"], reason="kind")

    results = list_for(api, 20)
    assert {job["title"] for job in results if "dismissed_kind" in job["misses"]} == hidden
    assert (results[0]["title"] == "HR Assistant") == ("HR Assistant" not in hidden)


@pytest.mark.parametrize("is_built", [False, True])
def test_hours_are_read_from_the_title_and_a_type_of_contract_alone_is_full_time(api, is_built):
    jobs = {
        "full": ("Cleaner", ["Full Time"]),
        "permanent": ("Cleaner", ["Permanent"]),
        "part": ("Cleaner", ["Permanent", "Part Time"]),
        "titled": ("PART-TIME Cleaner", ["Contract"]),
        "either": ("Cleaner (full time or part time)", ["Full Time"]),
        "intern": ("Cleaner", ["Internship"]),
    }
    records = [
        {"id": ref, "title": title, "company": ref, "employment_type": types} for ref, (title, types) in jobs.items()
    ]
    api.post("jobs/", records)
    if is_built:
        rebuild("jobs")

    def fitting(wanted):
        return {job["id"] for job in list_for(api, titles=["cleaner"], employment_type=[wanted]) if job["fits"]}

    assert fitting("FULL_TIME") == {"full", "permanent", "either"}
    assert fitting("Part time") == {"part", "titled", "either"}
    assert fitting("Permanent") == {"permanent", "part"}
