from jobs.reextraction import reextract, stale_batches, train_extractor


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
