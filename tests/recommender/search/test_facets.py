"""Counts on the filters, and completions."""

import random

from tests.support.api import ago
from tests.support.search import job


def counts(reply, name):
    return {facet["value"]: facet["count"] for facet in reply["facets"][name]}


def test_facet_counts_exact_matches_under_the_other_filters(board):
    board.add(
        job("a", "Cook", location="Leeds", employment_type=["Part Time", "Contract"], company="Acme"),
        job("b", "Head Cook", location="Leeds, UK", employment_type=["Full Time"], company="ACME"),
        job("c", "Cook", location="York", employment_type=["part-time"], company="Bite"),
        job("d", "Driver", location="Hull", employment_type=["Full Time"]),
    )

    every, in_leeds = board.search("cook"), board.search("cook", location="Leeds")

    assert counts(every, "location") == {"Leeds": 2, "Leeds, UK": 1, "York": 1}
    assert counts(every, "company") == {"Acme": 2, "Bite": 1}
    assert sorted(counts(every, "employment_type").values()) == [1, 1, 2]
    assert sorted(counts(in_leeds, "employment_type").values()) == [1, 1, 1]
    assert counts(in_leeds, "location") == counts(every, "location")


def test_each_count_is_the_total_that_choosing_it_gives(with_encoder):
    choose = random.Random(0).choice

    def some(ref):
        return job(
            ref,
            choose(["Cook", "Senior Cook", "Driver"]),
            choose(["Stir.", "Chop."]),
            company=choose(["Acme", "Bite", ""]),
            location=choose(["Leeds", "Leeds, UK", "York", ""]),
            country="GB",
            category=choose([[], ["Food"], ["Food", "Hotels"]]),
            employment_type=choose([[], ["Part Time"], ["Full Time", "Contract"]]),
            workplace=choose(["onsite", "remote"]),
            salary_max=choose([None, 1500, 2600, 4000]),
            posted_at=ago(hours=choose([5, 100, 400, 2000])),
        )

    with_encoder.add(*(some(f"j{n}") for n in range(80)))
    with_encoder.api.post("jobs/", [some(f"j{n}") for n in range(70, 95)])

    for given in ({}, {"location": "Leeds"}, {"employment_type": "Part Time", "salary_min": 2000}, {"near": "Leeds"}):
        facets = with_encoder.search("cook", **given)["facets"]
        assert [name for name, values in facets.items() if not values] == ([] if "near" in given else ["radius_km"])
        for name, values in facets.items():
            totals = [with_encoder.search("cook", **given | {name: facet["value"]})["total"] for facet in values]
            assert [facet["count"] for facet in values] == totals, (given, name)


def test_completions_are_of_open_jobs_and_say_their_kind(board):
    board.add(
        *(job(f"n{n}", f"Nurse ({n} nights)", location="Nuneaton", company="Ward") for n in range(3)),
        job("loud", "NURSE - days", company="Nutmeg Ltd", skills=["Nutrition"]),
        job("staff", "Staff Nurse"),
        job("gone", "Nuclear Engineer", status="closed", skills=["Numeracy"]),
        job("han", "高级软件工程师"),
    )

    def completed(typed):
        return [(each["text"], each["kind"]) for each in board.api.get("completions/", q=typed)["results"]]

    assert completed("nu")[:2] == [("Nurse", "title"), ("Nuneaton", "place")]
    assert set(completed("nu")[2:]) == {("Staff Nurse", "title"), ("Nutmeg Ltd", "company"), ("Nutrition", "skill")}
    assert (completed("staff n"), completed("工程")) == ([("Staff Nurse", "title")], [("高级软件工程师", "title")])
    assert completed("") == completed("zzz") == []

    board.api.ok("DELETE", "jobs/staff/")
    assert completed("staff") == []
