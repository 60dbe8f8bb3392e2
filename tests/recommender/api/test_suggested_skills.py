import pytest
from django.core.management import call_command
from django.test import Client

from accounts.models import User
from core import revisions
from recommender.builds import files
from recommender.builds.models import Evaluation, Recommender, SynonymGroup
from recommender.builds.settings import change_settings
from recommender.serving.skills import SkillService
from recommender.training.rebuild import rebuild
from skills import vocabulary
from skills.merging import merge_skills
from skills.models import Skill

URL = "recommendations/skills/"
WEB = ["Python", "Django", "HTML"]
DATA = ["Python", "Pandas", "Statistics"]
NURSING = ["Triage", "Wound Care", "Phlebotomy"]
every_model = pytest.mark.parametrize("model", ["guided", "cooccurrence", "cosine"])


def add_people(api, prefix, skills, count, **fields):
    api.post("users/", [{"id": f"{prefix}{number}", "skills": skills, **fields} for number in range(count)])


def build():
    result = rebuild("skills")
    assert result.status == "ready", result.error
    return result


def names(api, **query):
    return [result["name"] for result in api.recommend("skills", **query)]


def id_of(name):
    return Skill.objects.get(name=name).pk


def set_status(name, status):
    Skill.objects.filter(name=name).update(status=status)
    vocabulary.changed()


@pytest.fixture
def unbuilt(api):
    api.post("skills/", {"name": "Python", "aliases": ["py"]})
    add_people(api, "web", WEB, 12)
    add_people(api, "data", DATA, 6)
    add_people(api, "nurse", NURSING, 5)
    return api


@pytest.fixture
def site(unbuilt):
    build()
    return unbuilt


def test_the_published_worked_example(api):
    profiles = [
        ["JavaScript", "ReactJS", "NextJS", "TypeScript"],
        ["Python", "Anaconda", "Flask", "Django"],
        ["Figma", "Sketch"],
        ["TypeScript", "NextJS", "Redux", "NodeJS", "JavaScript"],
    ]
    api.post("skills/", [{"name": name} for skills in profiles for name in skills])
    api.post("users/", [{"id": number, "skills": skills} for number, skills in enumerate(profiles)])
    build()
    results = api.recommend("skills", skill="NextJS", model="cooccurrence")
    scores = {result["name"]: result["score"] for result in results}
    assert scores == {"JavaScript": 2, "TypeScript": 2, "ReactJS": 1, "NodeJS": 1, "Redux": 1}
    assert results[0]["reason"] == "Has been listed with NextJS"


def test_names_match_by_alias_and_case_and_the_rest_are_listed(site):
    reply = site.get(URL, skill=["PY", "pandas", "Juggling"], skip=["Juggling", "Yodelling"], limit=1)
    assert (reply["model"], reply["unknown"]) == ("guided", ["Juggling", "Yodelling"])
    assert [(one["name"], one["reason"]) for one in reply["results"]] == [("Statistics", "Often listed with Pandas")]


def test_a_skip_steers_the_list(site):
    assert names(site, skill="Python", limit=1)[0] in WEB
    assert names(site, skill="Python", skip="Django", limit=1)[0] in DATA


def test_a_users_skills_count_as_picks_at_once(site):
    site.post("users/", {"id": "ann", "skills": ["Triage"]})
    assert names(site, user="ann", skill="Phlebotomy", limit=1) == ["Wound Care"]
    assert names(site, user="nobody") == names(site)


def test_postings_give_a_title_its_skills_from_tags_and_then_from_the_text(api):
    api.post("skills/", [{"name": name} for name in [*WEB, *NURSING]])
    nurse = {"id": 1, "title": "Staff Nurse", "skills": NURSING, "description": "Our rota runs on Django."}
    api.post("jobs/", [nurse, {"id": 2, "title": "Web Developer", "description": "We use Python, Django and HTML."}])
    build()
    for title, skills in ("nurse", NURSING), ("developer", WEB):
        results = api.recommend("skills", title=title, limit=len(skills))
        assert {one["name"] for one in results} == set(skills)
        assert {one["reason"] for one in results} == {"Asked for in jobs with a similar title"}


@every_model
def test_a_hidden_skill_is_gone_on_the_next_request_and_is_not_named(site, model):
    assert "Phlebotomy" in names(site, skill="Triage", model=model)
    set_status("Phlebotomy", Skill.Status.HIDDEN)
    set_status("Triage", Skill.Status.HIDDEN)
    results = site.recommend("skills", skill="Triage", model=model)
    assert (results[0]["name"], results[0]["reason"]) == ("Wound Care", "Listed with skills like yours")
    assert "Phlebotomy" not in str(results)


@every_model
def test_a_pending_skill_counts_for_its_holder_and_is_shown_once_approved(unbuilt, model):
    unbuilt.post("users/", {"id": "ann", "skills": ["Zork", "Triage"]})
    assert "Zork" not in files.read(build()).models.guided.content.names
    assert "Zork" not in names(unbuilt, skill="Triage", limit=100, model=model)
    first = unbuilt.recommend("skills", skill="Zork", model=model)[0]
    assert (first["name"], first["reason"]) == ("Triage", "Listed with skills like yours")
    set_status("Zork", Skill.Status.ACTIVE)
    assert "Zork" in names(unbuilt, skill="Triage", limit=100, model=model)


@every_model
def test_a_merged_skill_lends_its_data_and_is_shown_once_under_its_new_name(site, model):
    site.post("skills/", {"name": "Venepuncture"})
    merge_skills([id_of("Phlebotomy"), id_of("Wound Care")], into=id_of("Venepuncture"))
    suggested = names(site, skill="Triage", limit=100, model=model)
    assert suggested[0] == "Venepuncture"
    assert len(suggested) == len(set(suggested) - {"Phlebotomy", "Wound Care"})
    for name in "Venepuncture", "Phlebotomy":
        first, *others = site.recommend("skills", skill=name, limit=100, model=model)
        assert first["name"] == "Triage"
        assert first["reason"].endswith("listed with Venepuncture")
        assert "Venepuncture" not in [other["name"] for other in others]


def test_a_persons_own_wording_leads_to_the_listed_name(site):
    site.post("users/", {"id": "ann", "skills": ["caring for wounds"]})
    [suggestion] = SkillService().suggest([id_of("caring for wounds")], [], title="", limit=1)
    assert (suggestion.name, suggestion.reason) == ("Wound Care", "Named like one of your skills")
    assert names(site, skill="statistical analysis", limit=1) == ["Statistics"]


def test_people_who_turned_personalisation_off_are_not_learned_from(unbuilt):
    add_people(unbuilt, "private", ["Triage", "HTML"], 20, personalise=False)
    assert build().summary["profiles"] == User.objects.count() - 20
    assert set(names(unbuilt, skill="Triage", model="cooccurrence")) == {"Wound Care", "Phlebotomy"}


def test_an_empty_site_builds_and_answers(api):
    assert api.get(URL, skill="SQL") == {"model": "guided", "results": [], "unknown": ["SQL"]}
    build()
    assert names(api, title="Nurse") == []


def test_before_the_first_build_the_newest_records_serve(unbuilt):
    suggested = names(unbuilt, skill="Triage", limit=6)
    assert (set(suggested[:2]), len(suggested)) == ({"Wound Care", "Phlebotomy"}, 6)


def test_a_vocabulary_that_came_after_the_build_serves_and_a_rebuild_is_pending(api):
    build()
    fields = {"Software": WEB, "Nursing": NURSING}
    api.post("skills/", [{"name": name, "category": field} for field, skills in fields.items() for name in skills])
    results = api.recommend("skills", skill="Triage")
    assert [result["reason"] for result in results] == [
        *["In the same field as Triage"] * 2,
        *["Another skill to consider"] * 3,
    ]
    assert Recommender.named("skills").pending_since is not None


def test_a_skill_added_since_the_build_fills_the_list(site):
    site.post("skills/", {"name": "Welding"})
    assert names(site, skill="Python", limit=8)[-1] == "Welding"
    assert "Welding" not in names(site, skill="Python", skip="Welding", limit=8)


def test_the_admins_default_model_answers(site):
    change_settings("skills", overrides={}, default_model="cosine", by=None)
    reply = site.get(URL, skill="Triage")
    assert (reply["model"], [result["score"] for result in reply["results"]]) == ("cosine", pytest.approx([1, 1]))


@pytest.mark.parametrize("query", [{"model": "magic"}, {"limit": 0}, {"skill": "x" * 201}, {"skip": ["a"] * 501}])
def test_a_bad_parameter_is_refused_by_name(api, query):
    reply = api.call("GET", URL, **query)
    assert reply.status_code == 400
    assert reply.json()["detail"].startswith(*query)


def test_a_key_is_needed(db):
    assert Client().get(f"/api/v1/{URL}").status_code in (401, 403)


def test_evaluate_stores_every_models_scores(unbuilt):
    call_command("evaluate", "skills")
    scores = Evaluation.objects.get().scores
    assert {model: (one["users"], one["recall"]["mean"]) for model, one in scores.items()} == {
        "guided": (4, 1),
        "cooccurrence": (4, 1),
        "cosine": (4, 1),
    }


@pytest.mark.parametrize("is_built", [False, True])
def test_a_new_sites_first_jobs_lead_its_suggestions_at_once(api, is_built):
    api.post("skills/", [{"name": name} for name in ("Abacus", "Acting", "Baking", "Triage", "Wound Care")])
    if is_built:
        rebuild("skills")
    api.get("recommendations/skills/")
    api.post("jobs/", {"id": "n", "title": "Nurse", "description": "You will do triage and wound care."})
    first = api.get("recommendations/skills/", limit=2)["results"]
    assert {skill["name"] for skill in first} == {"Triage", "Wound Care"}


def test_a_title_is_read_with_the_sites_synonyms(api):
    jobs = [("Web Developer", WEB), ("Electrician", ["Wiring", "Fault Finding"])]
    api.post("jobs/", [{"id": title, "title": title, "skills": skills} for title, skills in jobs])
    build()
    assert set(names(api, title="sparky", limit=2)) != {"Wiring", "Fault Finding"}
    SynonymGroup.objects.create(phrases=["electrician", "sparky"])
    revisions.advance(revisions.SYNONYMS)
    assert set(names(api, title="sparky", limit=2)) == {"Wiring", "Fault Finding"}


def test_a_tag_that_is_only_the_jobs_name_comes_after_its_skills(api):
    tags = ["Auditor", "Risk Assessment", "Bank Reconciliation"]
    api.post("jobs/", [{"id": n, "title": f"Auditor {n}", "skills": tags} for n in range(3)])
    build()
    assert names(api, title="auditor", limit=3)[-1] == "Auditor"
