"""A site that a release made opens whole. `make.py` says how to add a release."""

import contextlib
from collections import Counter

from config.celery import app as celery_app
from tests.support.instance import eventually
from tests.support.mail import MailServer
from tests.upgrade.rows import losses
from tests.upgrade.visitor import Visitor

RECOMMENDERS = ("skills", "jobs", "projects")
REMOVED_PAGES = {"/admin/account/emailaddress/"}  # staff must not confirm an address


def signed_in(site, email):
    return Visitor(site.instance).sign_in(email, site.facts["password"])


def new_setting_names(site, recommender):
    """Today's name for each setting, by its name in the release. No two of them have the same value."""
    before, after = (rows["builds_recommender"][recommender]["overrides"] for rows in (site.before, site.after))
    assert Counter(after.values()) == Counter(before.values())
    by_value = {value: name for name, value in after.items()}
    return {name: by_value[value] for name, value in before.items()}


def check_lists(site):
    """From the site's default models and from the product's. The jobs are a visitor's, who is in no experiment."""
    user, project = site.facts["member"]["id"], site.facts["project"]["id"]
    for kind, query, model in [
        ("skills", {"user": user}, "guided"),
        ("jobs", {"viewed": site.facts["job"]["id"]}, "ranker"),
        ("projects", {"project": project}, "content"),
    ]:
        default = site.before["builds_recommender"][kind]["default_model"]
        for chosen, expected in [({}, default), ({"model": model}, model)]:
            reply = site.instance.api("GET", f"recommendations/{kind}/", **query, **chosen)
            assert reply["model"] == expected
            assert reply["results"], (kind, expected)


def check_assignment(site, users):
    """Each gets their arm's model, and is enrolled in that arm alone."""
    arms = {user: site.facts["arms"][user] for user in users}
    for user, arm in arms.items():
        reply = site.instance.api("GET", "recommendations/jobs/", user=user)
        assert reply["model"] == site.before["experiments_arm"][arm]["model"]
        assert reply["results"]
    query = "SELECT u.ref, e.arm_id FROM experiments_enrolment e JOIN accounts_user u ON u.id = e.user_id"
    assert sorted(row for row in site.instance.sql(query) if row[0] in arms) == sorted(arms.items())


def test_every_row_is_there(site):
    assert list(losses(site.before, site.after)) == []


def test_the_api_key_works_and_the_revoked_one_does_not(site, monkeypatch):
    assert site.instance.call("GET", "skills/")[0] == 200
    monkeypatch.setattr(site.instance, "key", site.facts["revoked_key"])
    assert site.instance.call("GET", "skills/")[0] == 401


def test_a_member_stays_signed_in_and_their_password_works(site):
    member = site.facts["member"]
    assert Visitor(site.instance, member["session"]).is_signed_in_as(member["email"])
    assert signed_in(site, member["email"]).is_signed_in_as(member["email"])


def test_permissions_open_the_same_admin_pages(site):
    for email, statuses in site.facts["admin_statuses"].items():
        staff = signed_in(site, email)
        expected = {page: status for page, status in statuses.items() if page not in REMOVED_PAGES}
        assert {page: staff.open(page)[0] for page in expected} == expected


def test_every_schedule_runs_a_registered_task_and_none_is_doubled(site):
    celery_app.loader.import_default_modules()
    schedules = site.instance.sql("SELECT task, args FROM django_celery_beat_periodictask")
    assert {task for task, _ in schedules} <= set(celery_app.tasks)
    assert len(set(schedules)) == len(schedules)


def test_a_renamed_schedule_is_the_same_row(site):
    before, after = (rows["django_celery_beat_periodictask"] for rows in (site.before, site.after))
    names = {row["name"]: after[key]["name"] for key, row in before.items()}
    assert {old: new for old, new in names.items() if old != new} == {"Find work that is owed": "Find pending work"}


def test_every_model_setting_is_in_force(site):
    owner = signed_in(site, site.facts["owner"])
    for recommender in RECOMMENDERS:
        fields = owner.inputs(f"/admin/builds/recommender/{recommender}/settings/", "number")
        names = new_setting_names(site, recommender)
        stored = site.before["builds_recommender"][recommender]["overrides"]
        in_force = {name: float(value) for name, value in fields.items() if value}
        assert in_force == {names[name]: value for name, value in stored.items()}
        assert [old for old, new in names.items() if old != new and old in fields] == []


def test_history_arms_builds_and_evaluations_follow_renamed_settings(site):
    names = {recommender: new_setting_names(site, recommender) for recommender in RECOMMENDERS}
    for table in ("builds_settingschange", "experiments_arm", "builds_build", "builds_evaluation"):
        for key, row in site.before[table].items():
            renamed = names[row.get("recommender", "jobs")]
            expected = {renamed[name]: value for name, value in row["overrides"].items()}
            assert site.after[table][key]["overrides"] == expected, table


def test_the_erased_user_stays_out(site):
    user = site.facts["erased_user"]
    event = {"user": user, "kind": "view", "job": site.facts["job"]["id"]}
    assert site.instance.api("POST", "events/", event)["dropped"] == 1
    assert site.instance.call("GET", f"users/{user}/")[0] == 404


def test_stored_events_are_not_stored_again(site):
    events = site.instance.api("GET", "events/", limit=100)["results"]
    reply = site.instance.api("POST", "events/", [site.facts["event_with_id"], *events])
    assert (reply["created"], reply["unchanged"]) == (0, 101)


def test_search_finds_the_jobs_and_projects(site):
    job, project = site.facts["job"], site.facts["project"]
    for path, ref, text in [("jobs/", job["id"], job["title"]), ("projects/", project["id"], project["name"])]:
        assert ref in [found["id"] for found in site.instance.api("GET", path, q=text)["results"]]


def test_lists_and_the_experiment_go_on_and_the_worker_does_what_was_pending(site, tmp_path):
    instance, users = site.instance, list(site.facts["arms"])
    check_lists(site)
    check_assignment(site, users[: len(users) // 2])

    instance.run("rebuild")
    assert not instance.sql("SELECT id FROM jobs_job WHERE level_key = '' OR workplace_key = ''")
    assert not instance.sql("SELECT id FROM jobs_job WHERE location <> '' AND place_id IS NULL")
    with contextlib.closing(MailServer(tmp_path)) as mail_server:
        instance.env |= mail_server.env
        worker = instance.serve("worker")
        pending, uploaded = site.facts["pending_mail"], site.facts["waiting_upload"]
        [mail] = eventually(lambda: mail_server.mail_to(pending["to"]))
        assert pending["note"] in mail.get_content()
        eventually(lambda: not instance.sql("SELECT id FROM ingest_upload WHERE finished_at IS NULL"))
        assert uploaded.items() <= instance.api("GET", f"jobs/{uploaded['id']}/").items()
        last_old_build = max(site.before["builds_build"])
        eventually(lambda: instance.sql(f"SELECT id FROM experiments_arm WHERE build_id > {last_old_build}"))
        instance.kill(worker)

    check_lists(site)
    check_assignment(site, users)
    live = instance.sql("SELECT b.id, b.error FROM builds_recommender r JOIN builds_build b ON b.id = r.live_id")
    assert [(build > last_old_build, error) for build, error in live] == [(True, "")] * len(RECOMMENDERS)
