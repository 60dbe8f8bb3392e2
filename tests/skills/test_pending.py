from accounts.models import User
from skills.models import Skill
from skills.profiles import remove_user_skills, skills_of
from skills.vocabulary import names_by_id


def names():
    return set(Skill.objects.values_list("name", flat=True))


def test_alias_that_profiles_used_before_the_vocabulary_came_leads_to_its_skill(api):
    api.post("users/", [{"id": "ann", "skills": ["js"]}, {"id": "bob", "skills": ["js", "JavaScript"]}])

    api.post("skills/", {"name": "JavaScript", "aliases": ["JS"]})

    assert [api.get(f"users/{user}/")["skills"] for user in ("ann", "bob")] == [["JavaScript"], ["JavaScript"]]
    assert api.get("skills/")["results"] == [{"name": "JavaScript", "aliases": ["JS"], "category": ""}]


def test_pending_name_goes_with_its_last_holder(api):
    api.post("skills/", {"name": "Listed"})
    held = ["Listed", "Shared", "Left out", "Removed", "Kept to the end"]
    api.post("users/", [{"id": "ann", "skills": held}, {"id": "bob", "skills": ["Shared"]}])

    remove_user_skills(User.objects.get(ref="ann").user_skills.filter(skill__name="Removed"))
    assert names() == set(held) - {"Removed"}

    api.ok("PATCH", "users/ann/", {"skills": ["Kept to the end"]})
    assert names() == {"Listed", "Shared", "Kept to the end"}

    api.ok("DELETE", "users/ann/")
    assert names() == {"Listed", "Shared"}


def test_pending_name_that_passes_to_another_profile_in_one_batch_stays(api):
    api.post("users/", {"id": "ann", "skills": ["Own words"]})

    api.post("users/", [{"id": "ann", "skills": []}, {"id": "bob", "skills": ["Own words"]}])

    assert api.get("users/bob/")["skills"] == ["Own words"]


def test_sending_a_pending_name_as_a_skill_counts_as_an_update_once(api):
    api.post("users/", {"id": "ann", "skills": ["Busking"]})

    replies = [api.post("skills/", {"name": "busking"}) for _ in range(2)]

    assert [(reply["created"], reply["updated"], reply["unchanged"]) for reply in replies] == [(0, 1, 0), (0, 0, 1)]


def test_a_pending_name_counts_for_its_user_and_a_hidden_one_does_not(api):
    api.post("skills/", [{"name": "Active"}, {"name": "Hidden"}])
    api.post("users/", [{"id": "bob", "skills": ["Active"]}, {"id": "ann", "skills": ["Pending", "Hidden", "Active"]}])
    Skill.objects.filter(name="Hidden").update(status="hidden")
    ann = User.objects.get(ref="ann")

    assert list(skills_of(ann.pk).values()) == ["Pending", "Hidden", "Active"]
    assert list(skills_of(ann.pk, hidden_too=False).values()) == ["Pending", "Active"]
    assert {skill.name for skill in Skill.objects.not_hidden()} == {"Pending", "Active"}
    assert list(names_by_id(skills_of(ann.pk)).values()) == ["Pending", "Active"]
