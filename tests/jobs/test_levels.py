import pytest

from jobs.levels import level_of_experience, level_of_title
from jobs.models import Job
from jobs.refresh import refresh_pay_levels

TITLES = {
    "entry": [
        "Junior Accountant",
        "Graduate Engineer",
        "Trainee Store Manager",
        "Software Engineer I",
        "Analista de Sistemas Júnior",
        "Estagiária de RH",
        "Werkstudent Marketing (m/w/d)",
        "Młodszy księgowy",
        "软件实习生",
    ],
    "mid": ["Desenvolvedor Java Pleno", "Analista PL/SR", "Technician II", "Junior Project Manager", "QA Semi Senior"],
    "senior": [
        "Sr. Analyst",
        "Senior HR Executive",
        "Lead Developer",
        "Staff Software Engineer",
        "Consultor SAP Sênior",
        "Senior Executive / Assistant Manager",
        "高级软件工程师",
    ],
    "manager": [
        "Engineering Manager",
        "Senior Sales Manager",
        "Head of Finance",
        "Shift Supervisor",
        "Art Director",
        "Assistant Director, Estates",
        "Executive Chef",
        "Gerente de Projetos",
        "Teamleiterin Vertrieb",
    ],
    "executive": ["Chief Financial Officer", "CTO", "VP of Sales", "Executive Director", "Diretora Comercial"],
    "": [
        "HR Executive",
        "Account Executive",
        "Executive Assistant to the CEO",
        "PA to Managing Director",
        "Staff Nurse",
        "Cook, Senior Living",
        "Junior School Teacher",
        "Lead Generation Specialist",
        "Chef de Partie",
        "Desenvolvedor PL/SQL",
        "Engineer / Senior Engineer",
        "Junior/Senior Designer",
        "(Senior) Consultant",
        "Internal Auditor",
        "",
    ],
}


@pytest.mark.parametrize(("title", "level"), [(title, level) for level, titles in TITLES.items() for title in titles])
def test_title_gives_a_level(title, level):
    assert level_of_title(title) == level


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("0-1 years of experience", "entry"),
        ("Up to 3 years' experience", "entry"),
        ("No experience necessary: we train you.", "entry"),
        ("Min. 3 yrs in payroll", "mid"),
        ("2 to 6 years of relevant experience", "mid"),
        ("At least five (5) years of experience", "senior"),
        ("8+ years of experience, with 2 years of experience in Go", "senior"),
        ("Experiência mínima de 6 anos", "senior"),
        ("Mindestens 3 Jahre Berufserfahrung", "mid"),
        ("3年以上工作经验", "mid"),
        ("We have 12 years of experience in roofing.", ""),
        ("A firm with 40 years of experience", ""),
        ("A 2 year contract, for experienced cooks", ""),
        ("You are at least 14 years old", ""),
    ],
)
def test_experience_that_is_asked_for_gives_a_level(text, level):
    assert level_of_experience(text) == level


def test_stated_level_wins_and_is_kept_apart_from_the_inferred_one(api):
    api.post("jobs/", {"id": "j", "title": "Senior Cook", "description": "<p>1 year of experience</p>", "level": "Mid"})
    stated = api.get("jobs/j/")
    assert (stated["level"], stated["inferred"]["level"], api.ids("jobs", level="mid")) == ("mid", None, ["j"])

    api.post("jobs/", {"id": "j", "level": None})
    inferred = api.get("jobs/j/")
    assert (inferred["level"], inferred["inferred"]["level"]) == ("", "senior")

    api.post("jobs/", {"id": "j", "title": "Cook"})
    assert api.recommend("jobs")[0]["level"] == "entry"


def test_pay_counts_among_like_titles_only_and_outlasts_an_edit(api):
    pays = {"Surveyor": [2000, 3900, 4000, 4000, 4100, 7000], "Surgeon": [19000, 20000, 20000, 21000, 22000]}
    jobs = [
        {"id": f"{title} {number}", "title": f"{title} (ref {number})", "salary_max": pay}
        for title, amounts in pays.items()
        for number, pay in enumerate(amounts)
    ]
    part_time = {"id": "half", "title": "Surveyor", "salary_max": 2000, "employment_type": ["Part-time"]}
    api.post("jobs/", [*jobs, part_time])

    refresh_pay_levels()
    api.post("jobs/", {"id": "Surveyor 5", "company": "Acme"})

    unusual = Job.objects.exclude(level_key="mid").values_list("ref", "level_key")
    assert dict(unusual) == {"Surveyor 0": "entry", "Surveyor 5": "senior"}

    api.post("jobs/", {"id": "Surveyor 5", "salary_max": 4000})
    refresh_pay_levels()
    assert api.ids("jobs", level="senior") == []
