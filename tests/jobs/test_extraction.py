import pytest

from jobs import reextraction
from jobs.models import Job
from jobs.reextraction import reextract, stale_batches, train_extractor
from jobs.tasks import refine_jobs
from recommender.training.rebuild import rebuild
from skills.extraction.judge import Judge


def postings(start, count, description, skills=()):
    return [{"id": start + n, "title": "Role", "description": description, "skills": skills} for n in range(count)]


def catch_up():
    train_extractor()
    for batch in stale_batches():
        reextract(batch)


def test_jobs_are_read_again_once_the_site_shows_that_a_tag_is_an_ordinary_word(api):
    api.post("jobs/", postings(0, 1, "Mostly welding, for a good salary.", ["Salary", "Welding"]))
    catch_up()
    assert api.get("jobs/0/")["extracted_skills"] == ["Salary", "Welding"]
    api.post("jobs/", postings(1, 30, "Some welding, for a fair salary.", ["Welding"]))
    catch_up()
    assert api.get("jobs/0/")["extracted_skills"] == ["Welding"]
    assert api.post("skills/extract/", {"text": "I hope for a better salary."})["results"] == []


def test_learning_nothing_new_leaves_jobs_as_they_are(api):
    train_extractor()
    api.post("jobs/", postings(0, 30, "Some welding.", ["Welding"]))
    train_extractor()
    assert not stale_batches()


PERKS = "You will do the welding on site. Staff enjoy free yoga and a generous holiday allowance."


def extracted(api, job):
    return api.get(f"jobs/{job}/")["extracted_skills"]


@pytest.fixture
def skills(api):
    api.post("skills/", [{"name": name} for name in ("Welding", "Yoga", "Nursing", "Sales")])


def test_a_load_reads_by_the_rules_and_the_worker_refines_it(api, skills, encoder):
    api.post("jobs/", postings(0, 1, PERKS))
    assert extracted(api, 0) == ["Welding", "Yoga"]
    refine_jobs()
    assert extracted(api, 0) == ["Welding"]


def test_a_job_stays_refined_through_a_change_of_vocabulary_and_is_refined_again_after_an_edit(api, skills, encoder):
    api.post("jobs/", postings(0, 1, PERKS))
    refine_jobs()
    api.post("skills/", {"name": "Brazing"})
    catch_up()
    assert extracted(api, 0) == ["Welding"]
    api.post("jobs/", postings(0, 1, PERKS.replace("welding", "brazing")))
    assert extracted(api, 0) == ["Brazing", "Yoga"]
    refine_jobs()
    assert extracted(api, 0) == ["Brazing"]


def test_a_build_refines_only_the_latest_jobs(api, skills, encoder, monkeypatch):
    monkeypatch.setattr(reextraction, "REFINED_BY_A_BUILD", 2)
    api.post("jobs/", postings(0, 3, PERKS))
    rebuild("skills")
    assert [extracted(api, job) for job in range(3)] == [["Welding", "Yoga"], ["Welding"], ["Welding"]]


def test_an_edit_made_while_a_job_is_refined_is_kept(api, skills, encoder, monkeypatch):
    count_all = Judge.count_all

    def edited_meanwhile(*args, **kwargs):
        api.post("jobs/", postings(0, 1, "Some sales."))
        return count_all(*args, **kwargs)

    api.post("jobs/", postings(0, 1, PERKS))
    monkeypatch.setattr(Judge, "count_all", edited_meanwhile)
    reextraction.refine(Job.objects.ids())
    assert extracted(api, 0) == ["Sales"]
    assert not Job.objects.get().is_refined


def test_without_the_encoder_the_rules_reading_stands(api, skills):
    api.post("jobs/", postings(0, 1, PERKS))
    refine_jobs()
    assert extracted(api, 0) == ["Welding", "Yoga"]
    assert not Job.objects.get().is_refined


def test_a_request_has_the_encoder_once_a_build_carries_it_and_stores_nothing(api, skills, encoder, monkeypatch):
    def read():
        return [skill["name"] for skill in api.post("skills/extract/", {"text": PERKS})["results"]]

    assert read() == ["Welding", "Yoga"]
    rebuild("skills")
    monkeypatch.delattr("core.encoder._open_cache")
    assert read() == ["Welding"]


def test_a_title_names_its_trade_and_a_denied_skill_is_not_asked_for(api, skills):
    api.post("jobs/", {"id": 0, "title": "Senior Staff Nurse, RN", "description": "No experience in sales is needed."})
    assert extracted(api, 0) == ["Nursing"]
