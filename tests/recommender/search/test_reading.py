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
    "arabic": ("المُحَاسِب", ""),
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
        "محاسبة": ["arabic"],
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


def read(board, query):
    reply = board.search(query)
    return reply["filters"], reply["words"]


def test_words_that_only_ask_for_work_are_passed_over(nurses):
    nurses.add(job("ad", "Jobs in Catering"), job("clerk", "Clerk", "Public works, social events and a career."))
    part_time = {"employment_type": ["Part Time"]}
    expected = {
        "I am looking for a job as a nurse": ({}, "nurse"),
        "i want to work as a nurse": ({}, "nurse"),
        "jobs in payroll": ({}, "payroll"),
        "part time work": (part_time, ""),
        "part-timers": (part_time, ""),
        "work in Hull": ({"location": ["Hull"]}, ""),
    }
    expected |= {query: ({}, query) for query in ("social work", "clerk of works", "careers coach", "work planner")}

    assert {query: read(nurses, query) for query in expected} == expected


def test_place_takes_no_words_but_its_own(nurses):
    expected = {
        "nurse in Bradford part time": ({"near": ["Bradford"], "employment_type": ["Part Time"]}, "nurse"),
        "nurse in Bradford night shift": ({"near": ["Bradford"]}, "nurse night shift"),
        "nurse in Leeds night shift": ({"location": ["Leeds"]}, "nurse night shift"),
        "nurse in intensive care Leeds": ({"location": ["Leeds"]}, "nurse in intensive care"),
        "nurse in central Leeds": ({"near": ["Central Leeds"]}, "nurse"),
        "nurse in York, UK": ({"near": ["York Uk"]}, "nurse"),
        "nurse in Leeds, West Yorkshire": ({"near": ["Leeds West Yorkshire"]}, "nurse"),
        "nurse in Leeds or York": ({"near": ["Leeds Or York"]}, "nurse"),
    }

    assert {query: read(nurses, query) for query in expected} == expected


def test_town_with_no_jobs_is_a_place_unless_it_is_meant_as_a_word(unbuilt):
    unbuilt.api.post("skills/", {"name": "Rust"})
    unbuilt.add(
        job("nurse", "Nurse", location="Leeds"),
        job("guide", "Guide", "Lead our tours of Paris.", location="Leeds"),
        job("tester", "Tester", skills=["Rust"], location="Leeds"),
    )

    assert read(unbuilt, "nurse in Paris") == ({"near": ["Paris"]}, "nurse")
    assert unbuilt.exact("guide in Paris") == ["guide"]
    assert unbuilt.search("developer in Rust")["filters"] == {}


def test_word_for_a_workplace_stays_in_the_name_of_a_skill(unbuilt):
    unbuilt.add(job("cloud", "Engineer", skills=["Hybrid Cloud"], workplace="onsite"), job("other", "Engineer"))

    assert unbuilt.exact("hybrid cloud engineer") == ["cloud"]
    assert read(unbuilt, "hybrid engineer") == ({"workplace": ["hybrid"]}, "engineer")


def test_filter_is_cut_out_of_a_script_without_spaces(board):
    board.add(
        job("beijing", "软件工程师", location="北京", employment_type=["全职"]),
        job("shanghai", "软件工程师", location="上海", employment_type=["兼职"]),
    )
    expected = dict.fromkeys(("北京工程师", "北京的工程师", "工程师全职", "北京工程师招聘", "北京师"), "beijing")
    expected |= dict.fromkeys(("兼职工程师", "上海兼职软件工程师"), "shanghai")

    assert {query: " ".join(board.exact(query)) for query in expected} == expected
    assert read(board, "北京工程师") == ({"location": ["北京"]}, "工程师")


def test_spaces_do_not_matter_in_a_compound_or_round_an_ampersand(unbuilt):
    unbuilt.add(job("books", "Bookkeeping Clerk"), job("store", "Store Keeper"), job("food", "F&B Manager"))

    assert unbuilt.exact("book keeper") == unbuilt.exact("bookkeeper") == ["books"]
    assert unbuilt.exact("f & b manager") == ["food"]


def test_end_of_a_query_is_completed_after_a_filters_words(nurses):
    expected = {
        "nurse in Yo": ["nurse in York"],
        "nurse near Rea": ["nurse near Reading"],
        "part time sta": ["part time Staff Nurse"],
        "tutor sta": [],
    }

    replies = {typed: nurses.api.get("completions/", q=typed)["results"] for typed in expected}

    assert {typed: [each["text"] for each in results] for typed, results in replies.items()} == expected


@pytest.mark.parametrize("phrase", ["remote hands", "odd job man", "rack tecnician", "rac monkey"])
def test_admins_phrase_is_neither_corrected_nor_made_a_filter(unbuilt, phrase):
    unbuilt.add(job("a", "Server Engineer"), job("b", "Racing Technician", workplace="remote"))
    SynonymGroup.objects.create(phrases=[phrase, "server engineer"])
    revisions.advance(revisions.SYNONYMS)

    assert unbuilt.exact(phrase) == ["a"]
