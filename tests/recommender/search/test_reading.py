"""A query is read as the person means it."""

import pytest

from core import revisions
from recommender.builds.models import SynonymGroup
from tests.support.search import BOOKS, CODING, NURSING, job

TITLES = {
    "programmer": ("Programmer", CODING),
    "programme": ("Programme Executive", "Run our programmes, and programme the year's events."),
    "accountant": ("Senior Accountant", BOOKS),
    "accounts": ("Account Manager", "Manage our key accounts. Account for each account."),
    "hr": ("Human Resources Executive", "Hire and look after staff."),
    "nurse": ("Registered Nurse", NURSING),
    "physio": ("Physiotherapist", "Help people to move again."),
    "software": ("Software Engineer", CODING),
    "forklift": ("Forklift Driver", "Load lorries."),
    "solid": ("Frontend Developer", "Pages in NodeJS."),
    "hyphen": ("Front-end Developer", "Screens in Node.js."),
    "chinese": ("高级软件工程师", ""),
    "japanese": ("シニアデザイナー募集", ""),
    "thai": ("พนักงานขายหน้าร้าน", ""),
    "korean": ("웹디자이너 채용", ""),
    "java": ("Desenvolvedor Java Sênior", ""),
    "german": ("Verkäufer", ""),
}


def test_titles_are_found_however_they_are_typed(board):
    board.add(*(job(ref, *texts) for ref, texts in TITLES.items()))
    expected = {
        "programmer": ["programmer"],
        "accountant": ["accountant"],
        "Accountants": ["accountant"],
        "hr exec": ["hr"],
        "RN": ["nurse"],
        "physio": ["physio"],
        "physiother": ["physio"],
        "工程师": ["chinese"],
        "师": ["chinese"],
        "デザイナー": ["japanese"],
        "ขาย": ["thai"],
        "디자이너": ["korean"],
        "desenvolvedora java": ["java"],
        "desenvolvedor senior": ["java"],
        "Verkäuferin": ["german"],
    }

    assert {query: board.exact(query) for query in expected} == expected


def test_slip_is_mended_and_the_reply_says_so(board):
    board.add(*(job(ref, *texts) for ref, texts in TITLES.items()))
    expected = {
        "acountant": ("accountant", "accountant"),
        "sofware engineer": ("software engineer", "software"),
        "softwareengineer": ("software engineer", "software"),
        "fork lift": ("forklift", "forklift"),
        "regsitered nures": ("registered nurse", "nurse"),
        "software engineer": (None, "software"),
    }

    replies = {query: board.search(query) for query in expected}

    assert {query: (reply["corrected"], reply["results"][0]["id"]) for query, reply in replies.items()} == expected


@pytest.mark.parametrize("queries", [("frontend developer", "front end developer"), ("nodejs", "Node.js", "node js")])
def test_compound_finds_the_same_jobs_however_it_is_written(board, queries):
    board.add(*(job(ref, *texts) for ref, texts in TITLES.items()))

    assert len({tuple(board.ids(query)) for query in queries}) == 1
    assert sorted(board.exact(queries[0])) == ["hyphen", "solid"]


def test_signs_accents_and_a_skills_other_names(board):
    board.api.post("skills/", {"name": "Kubernetes", "aliases": ["K8s"]})
    board.add(
        job("cpp", "Developer", skills=["C++"]),
        job("csharp", "C# Developer"),
        job("c", "Firmware Developer", skills=["C"]),
        job("net", "ASP.NET Developer"),
        job("rd", "R&D Chemist", location="Łódź"),
        job("it", "IT Manager", company="O'Neill & Sons", skills=["Kubernetes"]),
    )
    expected = {"C++": "cpp", "c#": "csharp", "C": "c", ".net": "net", "dotnet": "net", "r&d": "rd"}
    expected |= {"chemist lodz": "rd", "k8s": "it", "IT": "it", "o'neill": "it"}

    assert {query: " ".join(board.exact(query)) for query in expected} == expected


def test_quoted_words_stand_together_and_as_typed(board):
    board.add(job("a", "Cook", "A night shift."), job("b", "Cook", "Shift work, never at night."), job("c", "Night"))

    assert (sorted(board.exact("cook night shift")), board.ids('cook "night shift"')) == (["a", "b"], ["a"])
    assert board.ids("cook “night shift”") == ["a"]
    assert board.ids('"nihgt shift"') == []


def test_phrase_does_not_run_from_one_field_into_the_next(unbuilt):
    unbuilt.add(job("a", "Night", company="Shift", skills=["Red", "Cross"]))

    assert unbuilt.ids('"night shift"') == unbuilt.ids('"red cross"') == []


def test_admins_synonyms_count_from_the_next_search(unbuilt):
    unbuilt.add(job("a", "Lorry Driver"), job("b", "Trucker"))
    assert unbuilt.exact("trucker") == ["b"]

    SynonymGroup.objects.create(phrases=["lorry driver", "Trucker"])
    revisions.advance(revisions.SYNONYMS)

    assert sorted(unbuilt.exact("trucker")) == sorted(unbuilt.exact("lorry drivers")) == ["a", "b"]


def test_real_word_that_the_site_lacks_is_no_slip(with_encoder):
    with_encoder.add(job("a", "Purse Maker"))

    assert (with_encoder.search("nurse")["corrected"], with_encoder.exact("nurse")) == (None, [])


@pytest.fixture
def nurses(board):
    return board.add(
        job("part", "Nurse", NURSING, location="Leeds, UK", employment_type=["Part Time"]),
        job("full", "Staff Nurse", NURSING, location="Leeds", employment_type=["Full Time"]),
        job("york", "Nurse", NURSING, location="York", employment_type=["Full Time"]),
        job("home", "Care Home Assistant", "Work in our home, away from the town.", location="Hull"),
        job("remote", "Bookkeeper", BOOKS, workplace="remote", employment_type=["Contract"]),
        job("contracts", "Contract Manager", location="Reading", employment_type=["Full Time"]),
        job("coach", "Job Coach", location="York"),
        job("tutor", "Reading Tutor", location="York"),
    )


def test_words_for_a_kind_of_work_a_place_or_a_workplace_become_filters(nurses):
    expected = {
        "part time nurse": ({"employment_type": ["Part Time"]}, "nurse", ["part"]),
        "parttime": ({"employment_type": ["Part Time"]}, "", ["part"]),
        "nurse jobs in Leeds": ({"location": ["Leeds"]}, "nurse", ["full", "part"]),
        "full-time nurse york": ({"employment_type": ["Full Time"], "location": ["York"]}, "nurse", ["york"]),
        "work from home": ({"workplace": ["remote"]}, "", ["remote"]),
        "contract bookkeeper": ({"employment_type": ["Contract"]}, "bookkeeper", ["remote"]),
        "contract manager": ({}, "contract manager", ["contracts"]),
        "job coach": ({}, "job coach", ["coach"]),
        "reading tutor": ({}, "reading tutor", ["tutor"]),
        '"care home"': ({}, '"care home"', ["home"]),
    }

    replies = {query: nurses.search(query) for query in expected}

    read = {query: (reply["filters"], reply["words"], sorted(nurses.exact(query))) for query, reply in replies.items()}
    assert read == expected
    assert replies["parttime"]["corrected"] == "part time"


def test_parameter_stands_in_place_of_the_querys_words_for_it(nurses):
    reply = nurses.search("nurse in leeds", location="York")

    assert (reply["filters"], reply["results"][0]["id"], reply["total"]) == ({}, "york", 1)
