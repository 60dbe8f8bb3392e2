"""The vocabulary of a site whose only skills are its employers' tags."""

import pytest

from accounts.models import User
from jobs.reextraction import catch_up
from recommender.training.rebuild import rebuild
from skills import learning, vocabulary
from skills.models import Skill, WordUsage

NOISE_PAGE, DUPLICATES = "/admin/skills/noiseskill/", "/admin/skills/skill/duplicates/"
NO_SKILLS = ["Fun", "Coffee", "Beer", "Europe", "Cover Letters", "Weight", "Job Search", "Channel"]
LICENCES = ["Class 2 Driving Licence", "Class 2 Licence", "Class 2 Driving License"]
SKILLS = ["Driving Licence", "Route Planning", "Unloading", "REST", "Swimming", "Kafka", "Faturamento", "배송"]
DESCRIPTION = """
<p>You will do the route planning, check the weight of each load, and report it on the radio channel.</p>
<p>We have fun, with free coffee and beer at our depots all over Europe.</p>
<p>End your job search today! We do not read cover letters.</p>
"""


@pytest.fixture
def site(api):
    tags = [[*SKILLS, LICENCES[0], *NO_SKILLS, *LICENCES[1:]]] + [[*SKILLS, LICENCES[0]]] * 19
    jobs = [{"id": n, "title": "Van driver", "description": DESCRIPTION, "skills": own} for n, own in enumerate(tags)]
    api.post("jobs/", jobs)


@pytest.fixture
def cleaned(site, encoder):
    catch_up()


@pytest.fixture
def keeper(client, db):
    client.force_login(User.objects.create_superuser("keeper@example.org"))
    return client


def pk(name):
    return Skill.objects.get(name=name).pk


def noise():
    return set(Skill.objects.noise().values_list("name", flat=True))


def study_again():
    WordUsage.objects.update(skills=0)
    catch_up()


def suggested(api, **query):
    return [skill["name"] for skill in api.get("recommendations/skills/", limit=50, **query)["results"]]


def searched(api, query):
    return [skill["name"] for skill in api.get("skills/", q=query)["results"]]


def test_tags_that_are_no_skills_are_not_extracted_or_found(api, cleaned):
    assert noise() == set(NO_SKILLS)
    assert api.get("jobs/0/")["extracted_skills"] == ["Route Planning"]
    text = "Requirements: Unloading, Fun, Coffee, Beer, Europe, Cover Letters"
    assert api.post("skills/extract/", {"text": text})["results"] == [{"name": "Unloading", "count": 1}]
    assert searched(api, "coff") == []


def test_the_employers_own_record_keeps_them_and_a_feed_does_not_bring_them_back(api, cleaned):
    assert set(NO_SKILLS) < set(api.get("jobs/0/")["skills"])
    api.post("jobs/", {"id": "new", "title": "Courier", "skills": ["Beer"]})
    assert "Beer" in noise()


def test_tapping_a_skill_offers_real_skills_each_once(api, cleaned):
    rebuild("skills")
    assert sorted(suggested(api, skill="Driving Licence")) == sorted([*SKILLS[1:], LICENCES[0]])
    assert not set(LICENCES) & set(suggested(api, skill=LICENCES[1]))
    assert not set(LICENCES) & set(suggested(api, skill="Unloading", skip=LICENCES[2]))


def test_neither_noise_nor_another_name_for_ones_own_skill_is_shown_as_missing(api, cleaned):
    api.post("users/", {"id": "ann", "skills": [LICENCES[1], *SKILLS]})
    rebuild("jobs")
    results = api.get("recommendations/jobs/", user="ann")["results"]
    assert results
    assert all(job["missing_skills"] == [] and LICENCES[1] in job["matched_skills"] for job in results)


def test_two_names_for_one_skill_are_found_and_counted_once(api, cleaned):
    assert len(searched(api, "class 2")) == 1
    assert searched(api, LICENCES[1]) == [LICENCES[1]]
    text = "You hold a Class 2 Licence. A Class 2 Driving Licence is required."
    assert api.post("skills/extract/", {"text": text})["results"] == [{"name": LICENCES[1], "count": 2}]


def test_without_the_encoder_only_spellings_are_joined(site):
    catch_up()
    assert noise() == set()
    assert vocabulary.current().synonyms == {pk(LICENCES[2]): pk(LICENCES[0])}


def test_the_vocabulary_is_cleaned_once_there_is_an_encoder_and_stays_so_without(site, request, settings):
    catch_up()
    request.getfixturevalue("encoder")
    catch_up()
    settings.KINDRED_ENCODER = ""
    study_again()
    assert noise() == set(NO_SKILLS)


def test_a_build_cleans_a_single_new_tag(api, cleaned):
    api.post("jobs/", {"id": "new", "title": "Courier", "skills": ["Lemonade"]})
    catch_up()
    assert "Lemonade" in noise()


def test_a_person_keeps_such_a_name_and_enough_people_make_it_a_skill(api, cleaned):
    api.post("users/", {"id": "first", "skills": ["Coffee"]})
    study_again()
    assert api.get("users/first/")["skills"] == ["Coffee"]
    assert "Coffee" in noise()
    api.post("users/", [{"id": n, "skills": ["Coffee"]} for n in range(4)])
    study_again()
    assert "Coffee" not in noise()


def test_a_loaded_vocabulary_is_never_noise(api, cleaned):
    api.post("skills/", {"name": "Coffee"})
    assert searched(api, "coff") == ["Coffee"]
    study_again()
    assert "Coffee" not in noise()


def test_an_admin_sees_the_noise_and_has_the_last_word(keeper, cleaned):
    page = keeper.get(NOISE_PAGE)
    assert {skill.name for skill in page.context["cl"].result_list} == set(NO_SKILLS)
    keeper.post(NOISE_PAGE, {"action": "approve", "_selected_action": [pk("Coffee")]})
    keeper.post(NOISE_PAGE, {"action": "hide", "_selected_action": [pk("Beer")]})
    study_again()
    statuses = dict(Skill.objects.values_list("name", "status"))
    assert (statuses["Coffee"], statuses["Beer"], statuses["Fun"]) == ("active", "hidden", "noise")


def test_an_admin_who_speaks_during_a_study_is_not_overruled(keeper, site, encoder):
    def postings():
        keeper.post("/admin/skills/skill/", {"action": "approve", "_selected_action": [pk("Beer")]})
        keeper.post(DUPLICATES, {"skill": [pk(LICENCES[0]), pk(LICENCES[2])]})
        yield "", ()

    learning.learn(postings(), encoder, jobs=20)
    assert "Europe" in noise()
    assert "Beer" not in noise()
    assert pk(LICENCES[2]) not in vocabulary.current().synonyms


def test_an_admin_sees_the_synonyms_and_can_part_them_for_good(api, keeper, cleaned):
    assert keeper.get(DUPLICATES).text.count("Offered as one skill") == 2
    keeper.post(DUPLICATES, {"skill": [pk(LICENCES[0]), pk(LICENCES[1])]})
    assert len(searched(api, "class 2")) == 2
    study_again()
    assert vocabulary.current().synonyms == {pk(LICENCES[2]): pk(LICENCES[0])}


def test_synonyms_can_be_merged_under_the_rarer_name(keeper, cleaned):
    ids = [pk(name) for name in LICENCES[:2]]
    keeper.post(f"/admin/skills/skill/merge/?skill={ids[0]}&skill={ids[1]}", {"keep": ids[1]})
    assert vocabulary.current().find(LICENCES[0]).name == LICENCES[1]
    assert vocabulary.current().synonyms == {}


def test_looks_and_things_are_no_skills_but_a_guards_and_a_surveyors_work_is(api, encoder):
    others, work = ["Accent", "Photos", "Ankle", "Tulips"], ["Patrol", "Estimating", "Patient Handling"]
    text = "<p>You will be asked about the " + ", the ".join([*others, *work]).lower() + " when you start.</p>"
    jobs = [{"id": n, "title": "Warden", "description": text, "skills": [*others, *work]} for n in range(20)]
    api.post("jobs/", jobs)
    catch_up()
    assert noise() == set(others)
