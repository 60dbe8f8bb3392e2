import pytest

from skills.merging import merge_skills
from skills.models import Skill, UserSkill, skill_merging


def merge(source, target):
    merge_skills([Skill.objects.get(name=source).pk], into=Skill.objects.get(name=target).pk)


@pytest.fixture
def site(api):
    api.post("skills/", [{"name": "PostgreSQL"}, {"name": "Postgres", "aliases": ["psql"], "category": "Data"}])
    api.post("users/", [{"id": "old", "skills": ["Postgres"]}, {"id": "both", "skills": ["Postgres"]}])
    api.post("users/", {"id": "both", "skills": ["Postgres", "PostgreSQL"]})
    api.post("jobs/", {"id": "j", "title": "PostgreSQL admin", "skills": ["Postgres"]})
    return api


def test_profiles_jobs_and_names_move_to_the_skill_that_stays(site):
    merge("Postgres", "PostgreSQL")
    for record in ("users/old/", "users/both/", "jobs/j/"):
        assert site.get(record)["skills"] == ["PostgreSQL"]
    assert site.get("skills/")["results"] == [
        {"name": "PostgreSQL", "aliases": ["psql", "Postgres"], "category": "Data"}
    ]


def test_someone_who_held_both_keeps_the_earlier_record(site):
    merge("Postgres", "PostgreSQL")
    assert UserSkill.objects.get(user__ref="both").source == "import"


def test_loading_the_vocabulary_again_does_not_undo_a_merge(site):
    merge("Postgres", "PostgreSQL")
    site.post("skills/", [{"name": "PostgreSQL", "aliases": []}, {"name": "Postgres", "aliases": ["psql"]}])
    assert [(skill["name"], skill["aliases"]) for skill in site.get("skills/")["results"]] == [
        ("PostgreSQL", ["psql", "Postgres"])
    ]


def test_a_merge_that_fails_changes_nothing(site):
    def fail(**kwargs):
        raise RuntimeError

    skill_merging.connect(fail)
    with pytest.raises(RuntimeError):
        merge("Postgres", "PostgreSQL")
    skill_merging.disconnect(fail)
    assert site.get("users/old/")["skills"] == site.get("jobs/j/")["skills"] == ["Postgres"]


def test_a_pending_name_that_takes_over_an_active_skill_is_active(site):
    site.post("users/", {"id": "new", "skills": ["Postgres DB"]})
    merge("Postgres", "Postgres DB")
    assert Skill.objects.get(name="Postgres DB").status == "active"


def test_two_pending_names_that_five_people_hold_between_them_become_active(api):
    api.post("users/", [{"id": n, "skills": ["Busking" if n < 3 else "Street music"]} for n in range(5)])
    merge("Street music", "Busking")
    assert Skill.objects.get().status == "active"
