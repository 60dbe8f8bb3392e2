from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skills.resumes.dates import Period, months_covered, period_in

TODAY = date(2026, 6, 15)


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("triage, medication\nadministration, wound\ncare", {"Triage", "Medication Administration", "Wound Care"}),
        ("Triage, Medication\r\nAdministration", {"Triage", "Medication Administration"}),
        ("Natural\nLanguage\nProcessing", {"Natural Language Processing"}),
        ("Identity and\nAccess\nManagement", {"Identity and Access Management"}),
        ("Ran Kuber-\nnetes and book\u00ad\nkeeping", {"Kubernetes", "Bookkeeping"}),
        ("Java-\nScript", {"JavaScript"}),
        ("Taught object-\noriented programming", {"Object-Oriented Programming"}),
        ("Wrote Python-\nbased tools", {"Python"}),
        ("Led the machine\flearning team", {"Machine Learning"}),
        ("Sales\nManagement", {"Sales", "Management"}),
        ("• Machine\n• Learning", set()),
        ("machine learning\ngo\npython", {"Machine Learning", "Go", "Python"}),
    ],
)
def test_wrapped_words_are_joined_and_list_items_are_not(parse, text, skills):
    assert parse(text).skills == skills


@pytest.mark.parametrize(
    "top",
    [
        "Ruby Swift\n12 Java Road, Leeds",
        "RUBY SWIFT | Java Road | 07700 900123",
        "Ann Lee\nFlat 2, 18 Python\nLane, Leeds",
        "Curriculum Vitae\nTom Jenkins\ntom@example.org",
        "Name: Ruby Jenkins\nAddress: Swift House, Leeds\nNationality: Mandarin",
        "Contact\nswift.ruby@example.org\n\nRuby Swift",
        "Ann Lee\nClerk, Swift Logistics Pte Ltd\n7 Python Close",
    ],
)
def test_names_and_addresses_are_no_skills(parse, top):
    assert parse(f"{top}\n\nSkills\nPayroll, Docker").skills == {"Payroll", "Docker"}


def test_a_name_over_a_bare_list_is_no_skill(parse):
    assert parse("John Swift\nPython, SQL").skills == {"Python", "SQL"}


def test_a_surname_is_a_skill_where_it_is_listed_as_one(parse):
    assert parse("Ann Swift\nann@example.org\nSkills: Swift, Java").skills == {"Swift", "Java"}


@pytest.mark.parametrize("first", ["Advanced Python", "Machine Learning", "Python Scripts"])
def test_the_first_line_of_a_bare_list_is_no_name(parse, first):
    assert len(parse(f"{first}\nDocker").skills) == 2


@pytest.mark.parametrize(
    "private",
    [
        "Hobbies\nPhotography\nWelding\nKey skills",
        "H O B B I E S  &  I N T E R E S T S\nPhotography\nWHAT I BRING",
        "Interests: Photography, Welding",
        "Interests\tPhotography\nWelding\nSkills\tSQL",
        "Leisure\nPhotography\f",
        "Leisure\n• Photography\f• Welding\nSkills",
        "In my spare time I enjoy photography and welding.",
        "References\nJo Bell, Head of Sales\nTechnical skills:",
    ],
)
def test_hobbies_and_referees_are_passed_over_and_what_follows_is_read(parse, private):
    assert parse(f"Skills\nPayroll, SQL\n{private}\nDocker").skills == {"Payroll", "SQL", "Docker"}


def test_research_interests_are_no_hobby(parse):
    assert parse("Research interests\nMachine learning").skills == {"Machine Learning"}


@pytest.mark.parametrize(
    ("title", "skill"),
    [
        ("Senior Staff Nurse, RN", "Nursing"),
        ("Coded Welder", "Welding"),
        ("Senior Project Manager", "Project Management"),
        ("Accountant II", "Accounting"),
    ],
)
def test_a_title_names_its_trade(parse, title, skill):
    assert parse(f"Ann Lee\n{title}").skills == {skill}


@pytest.mark.parametrize(
    "job",
    [
        "{title}, {employer}, {dates}",
        "{title} {dates}\n{employer}",
        "{dates}\t{title} at {employer}",
        "{employer} | {title} | {dates}",
        "{title}\n{employer}\n{dates}",
        "{employer}\t{dates}\n{title}",
        "{dates}\n{title}\n{employer}",
    ],
)
def test_the_latest_titles_and_the_years_of_work_are_read(parse, job):
    jobs = [
        ("Shop Assistant", "Corner Stores", "Jan 2005 - Dec 2006"),
        ("Head of Payroll", "Harbour Foods", "Jan 2020 – Jun 2023"),
        ("PAYROLL CLERK", "Vale Motors", "Jul 2016 to Dec 2020"),
    ]
    entries = [job.format(title=title, employer=employer, dates=dates) for title, employer, dates in jobs]
    history = "\n• Reported to the Finance Director\n".join(entries)
    resume = parse(f"Sam Baker\nWork history\n{history}\nEducation\nTrainee Teacher, 1999 - 2004")
    assert resume.titles == ["Head of Payroll", "Payroll Clerk"]
    assert resume.years == 9


def test_without_dates_the_headline_and_the_stated_years_serve(parse):
    resume = parse("Sam Baker\nForklift driver\nI have 6+ years of warehouse experience.")
    assert (resume.titles, resume.years) == (["Forklift driver"], 6)


def test_a_date_that_touches_its_title_is_parted_from_it(parse):
    assert parse("Experience\nData AnalystAug. 2018 – Jan. 2022")[1:] == (["Data Analyst"], 3)


def test_a_career_break_is_no_work(parse):
    assert parse("Experience\nWelder, 2010 - 2013\nCareer break, 2013 - 2020").years == 3


def test_a_list_of_skills_has_no_history(parse):
    assert parse("Python, SQL")[1:] == ([], None)


@pytest.mark.parametrize(
    ("written", "months"),
    [
        ("March 2025 – Present", 16),
        ("Sept. 2020—Aug. 2021", 12),
        ("03/2020 - 05/2020", 3),
        ("15/03/2020 to 20/05/2020", 3),
        ("2020-03 - 2021-02", 12),
        ("Jun - Aug 2019", 3),
        ("Jan '24 - Dec '24", 12),
        ("2018–20", 25),
        ("since January 2026", 6),
        ("fevereiro de 2020 a março de 2020", 2),
        ("Jan 2026 - Dec 2030", 6),
        ("2030 - 2031", None),
        ("2021 - 2019", None),
        ("07700 2019 2020", None),
    ],
)
def test_a_period_is_read_as_people_write_it(written, months):
    period = period_in(written, TODAY)
    assert (period and period.stop - period.start) == months


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 20))))
def test_each_month_of_work_counts_once(spans):
    months = {start + month for start, length in spans for month in range(length)}
    assert months_covered(Period(start, start + length) for start, length in spans) == len(months)


PIECES = [
    *"\n\t\f -–,:•(\u00ad\u2028\x1c",
    "Hobbies",
    "Experience",
    "Nurse",
    "2019",
    " II",
    "May",
    "Ltd",
    "a",
    "Python",
]


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_gives_only_what_it_holds(parse, text):
    resume = parse(text)
    assert resume.skills <= {"Nursing", "Python"}
    assert all("nurse" in title.lower() for title in resume.titles)
