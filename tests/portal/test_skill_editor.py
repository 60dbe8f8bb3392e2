import io
import re
from html import unescape

import docx
import pytest
from django.contrib.auth import get_user
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from skills.models import Skill
from tests.support.site import EMAIL, FIELDS, PASSWORD, listed, words

NURSING = FIELDS["Nurse"]


@pytest.fixture
def newcomer(board, client):
    user = User.objects.create_user(EMAIL, PASSWORD)
    client.force_login(user)
    return user


def offered(reply, button="tap"):
    return [unescape(name) for name in re.findall(rf'name="{button}"[^>]*? value="([^"]*)"', reply.text)]


def move(client, reply, **button):
    """Presses a button on the page that `reply` holds."""
    return client.post("/onboarding/", {"board": re.search(r'name="board" value="([^"]*)"', reply.text)[1], **button})


def held(user):
    return list(user.user_skills.order_by("pk").values_list("skill__name", "source"))


def test_a_tap_keeps_the_offers_in_place_and_adds_related_ones(newcomer, client):
    first = client.get("/onboarding/")
    before = offered(first)
    tapped = next(name for name in before if name in NURSING)
    after = offered(move(client, first, tap=tapped))
    kept = [name for name in before if name != tapped]
    assert after[: len(kept)] == kept
    assert after[len(kept)] in NURSING
    assert len(set(after)) == len(after)
    assert held(newcomer) == [(tapped, "suggestion")]


def test_show_others_repeats_nothing_until_all_have_been_seen(newcomer, client):
    pages = [client.get("/onboarding/")]
    for _ in range(3):
        pages.append(move(client, pages[-1], others="1"))
    seen = [name for page in pages[:3] for name in offered(page)]
    assert sorted(seen) == sorted(skill for skills in FIELDS.values() for skill in skills)
    assert offered(pages[3]) == offered(pages[0])


def test_a_job_title_gives_the_suggestions_a_start(newcomer, client):
    assert set(offered(client.post("/onboarding/", {"job_title": "Chef"}))[:4]) <= set(FIELDS["Chef"])


@pytest.mark.parametrize(("typed", "first"), [("phlebotmy", "Phlebotomy"), ("c++", "C++"), ("wou", "Wound Care")])
def test_search_finds_a_skill_as_it_is_typed(board, client, typed, first):
    assert offered(client.get("/onboarding/search/", {"q": typed}), "add")[0] == first


def test_the_minimum_is_enforced_and_a_skill_in_ones_own_words_counts(newcomer, client):
    for name in NURSING[:4]:
        client.post("/onboarding/", {"add": name})
    assert "Add 1 more skill" in words(client.post("/onboarding/work/", {"skip": ""}, follow=True))
    assert listed(client.get("/")) == listed(client.get("/matches/", follow=True)) == []
    assert User.objects.get().onboarded_at is None
    client.post("/onboarding/", {"add": "Calming  <b>toddlers</b>"})
    assert listed(client.post("/onboarding/work/", {"skip": ""}, follow=True))[0].startswith("nurse/")
    newcomer.refresh_from_db()
    assert newcomer.onboarding_started_at < newcomer.onboarded_at
    assert held(newcomer)[-1] == ("Calming <b>toddlers</b>", "search")
    assert "<b>" not in client.get("/onboarding/").text


def test_the_minimum_is_a_setting_and_binds_only_onboarding(newcomer, client, settings):
    settings.KINDRED_MIN_SKILLS = 1
    client.post("/onboarding/", {"tap": "Triage"})
    client.post("/onboarding/work/", {"skip": ""})
    client.post("/onboarding/", {"drop": "Triage"})
    assert held(newcomer) == []
    assert len(listed(client.get("/"))) == 10


def test_the_page_counts_the_jobs_that_match(ada, client):
    assert "4 open jobs match" in words(client.get("/onboarding/"))


def test_wishes_are_stored_and_lead_the_list(ada, client):
    client.post("/onboarding/work/", {"location": ["York"], "elsewhere": "Hull", "employment_type": ["Part Time"]})
    ada.refresh_from_db()
    assert (ada.locations, ada.employment_types) == (["York", "Hull"], ["Part Time"])
    assert set(listed(client.get("/"))[:2]) == {"nurse/1", "nurse/3"}
    assert re.search(r'value="Hull"[^>]* checked', client.get("/onboarding/work/").text)


def test_a_visitor_sees_matches_and_keeps_their_skills_on_signing_up(board, client):
    client.post("/onboarding/", {"tap": "Baking"})
    client.post("/onboarding/", {"add": "Sugar sculpture"})
    client.post("/onboarding/", {"add": "pastry"})
    client.post("/onboarding/", {"tap": "Git"})
    client.post("/onboarding/", {"drop": "Git"})
    assert listed(client.get("/matches/"))[0].startswith("chef/")
    assert not User.objects.exists()
    assert not Skill.objects.filter(name="Sugar sculpture").exists()
    client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD})
    assert held(get_user(client)) == [("Baking", "suggestion"), ("Sugar sculpture", "search"), ("Pastry", "search")]


def test_only_reading_the_site_starts_no_session(board, client):
    for address in ("/", "/jobs/?q=nurse", "/jobs/nurse/0/", "/onboarding/", "/matches/"):
        assert "sessionid" not in client.get(address).cookies


def test_a_skill_that_opens_doors_is_added_from_the_home_page(api, ada, client):
    api.post("jobs/", {"id": "new", "title": "Nurse", "skills": ["First Aid", "Care Plans", "Baking", "Pastry"]})
    api.post("jobs/", {"id": "lone", "title": "Porter", "skills": ["Trolleys"]})
    doors = offered(client.get("/"))
    assert doors == ["Care Plans"]
    client.post("/onboarding/door/", {"tap": doors[0]})
    assert held(ada)[-1] == (doors[0], "suggestion")
    assert doors[0] not in offered(client.get("/"))


def test_a_full_profile_says_so(api, newcomer, client):
    api.post("users/", {"id": newcomer.ref, "skills": [f"Skill {n}" for n in range(500)]})
    assert "up to 500 skills" in words(client.post("/onboarding/", {"tap": "Triage"}))
    assert len(held(newcomer)) == 500


@pytest.mark.parametrize("button", ["tap", "add", "untick", "drop", "job_title", "q", "board"])
@pytest.mark.parametrize("value", ["a\0b", "x" * 201, " "], ids=["nul", "long", "blank"])
def test_an_unfit_move_changes_nothing(newcomer, client, button, value):
    assert client.post("/onboarding/", {button: value}).status_code == 200
    assert held(newcomer) == []


def test_skills_from_a_resume_are_added_once_confirmed(newcomer, client):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("Six years of triage and wound care. Wound care lead. Some Python.")
    document.save(file)
    reply = client.post("/onboarding/resume/", {"file": SimpleUploadedFile("cv.docx", file.getvalue())})
    assert offered(reply, "skill") == ["Wound Care", "Triage", "Python"]
    assert held(newcomer) == []
    client.post("/onboarding/resume/confirm/", {"skill": ["Wound Care", "Triage"]})
    assert held(newcomer) == [("Wound Care", "resume"), ("Triage", "resume")]


def history(title, dates="2012 - 2020"):
    return {"text": f"Ann Lee\nExperience\n{title}, {dates}\nRan triage.\nPorter, 2011 - 2012"}


def level_offered(reply):
    return re.search(r'<option value="(\w*)" selected', reply.text)[1]


def test_a_resumes_titles_and_level_become_preferences_once_confirmed(newcomer, client):
    reply = client.post("/onboarding/resume/", history("Ward Nurse", "2012 - 2014"))
    assert offered(reply, "title") == ["Ward Nurse", "Porter"]
    assert re.findall(r'name="title" value="([^"]*)" checked', reply.text) == ["Ward Nurse"]
    assert "about 3 years of work" in words(reply)
    newcomer.refresh_from_db()
    assert (newcomer.titles, newcomer.level) == ([], "")
    for _ in range(2):
        client.post("/onboarding/resume/confirm/", {"title": "Ward Nurse", "level": level_offered(reply)})
    newcomer.refresh_from_db()
    assert (newcomer.titles, newcomer.level) == (["Ward Nurse"], "mid")


@pytest.mark.parametrize(
    ("title", "level"), [("Ward Nurse", "senior"), ("Nursing Manager", "manager"), ("Office Cleaner", "entry")]
)
def test_the_level_comes_from_the_latest_title_or_else_the_years(board, client, title, level):
    assert level_offered(client.post("/onboarding/resume/", history(title))) == level


def test_a_resume_does_not_overrule_what_a_visitor_wants(board, client):
    client.post("/onboarding/resume/confirm/", {"title": "Welder", "level": "entry"})
    reply = client.post("/onboarding/resume/", history("Ward Nurse"))
    assert level_offered(reply) == "entry"
    assert not re.search(r'name="title"[^>]* checked', reply.text)


@pytest.mark.parametrize("choice", [{"level": "wizard"}, {"title": [f"Clerk {n}" for n in range(11)]}])
def test_unfit_preferences_are_refused_and_the_skills_kept(newcomer, client, choice):
    reply = client.post("/onboarding/resume/confirm/", {"skill": "Triage", **choice}, follow=True)
    assert "preferences were not changed" in words(reply)
    assert held(newcomer) == [("Triage", "resume")]


def test_pasted_text_serves_as_a_resume(board, client):
    assert offered(client.post("/onboarding/resume/", {"text": "I know Docker."}), "skill") == ["Docker"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"%PDF-1.7 and no more", "damaged"), (b"", "empty"), (b"Nothing of note", "No skill"), (None, "Choose a file")],
)
def test_a_resume_that_gives_nothing_gets_a_clear_message(board, client, content, message):
    form = {} if content is None else {"file": SimpleUploadedFile("cv.pdf", content)}
    assert message in words(client.post("/onboarding/resume/", form))


def test_an_oversized_resume_is_refused(board, client, settings):
    large = SimpleUploadedFile("cv.txt", b"a" * (10 * 2**20 + 1))
    assert "larger than 10 MB" in words(client.post("/onboarding/resume/", {"file": large}))
    reply = client.post("/onboarding/resume/", {}, CONTENT_LENGTH=str(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1))
    assert (reply.status_code, "too large" in words(reply)) == (413, True)


def test_pasted_text_has_the_limit_on_tags_that_a_file_has(board, client):
    assert "more than 5,000 HTML tags" in words(client.post("/onboarding/resume/", {"text": "<div>" * 5001 + "Git"}))


def test_reading_resumes_is_rate_limited(board, client):
    assert [client.post("/onboarding/resume/", {"text": "Git"}).status_code for _ in range(11)] == [200] * 10 + [429]
