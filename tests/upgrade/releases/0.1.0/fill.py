"""Fills a site of version 0.1.0 (commit a4a3d35) with generated data. See `tests/upgrade/make.py`.

It runs inside that release, so its imports and names stay as they are when the code moves on.
"""

import json
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django_celery_beat.models import CrontabSchedule, IntervalSchedule, PeriodicTask

from accounts.keys import issue_key
from accounts.models import ApiKey, User
from demo.world import Size, World
from jobs.applications import apply
from jobs.models import Job
from recommender.builds.kinds import engine_of
from recommender.builds.settings import change_settings
from recommender.engine.config import described
from recommender.experiments import lifecycle, rollup
from recommender.experiments.assignment import draw
from recommender.experiments.models import Arm, Experiment
from recommender.ingest import uploads
from recommender.ingest.models import Upload
from recommender.ingest.options import Options
from recommender.training import arms
from recommender.training.evaluation import run_evaluation

PASSWORD = "a generated password"
FAR_OFF = datetime(2200, 1, 1, tzinfo=UTC)  # so that the site is as good in any year
DEFAULT_MODELS = {"skills": "cosine", "jobs": "hybrid", "projects": "topics"}
# These keep the stored builds small, and suit a site of few people.
SMALL = {
    "cosine.min_count": 2,
    "low_rank.factors": 8,
    "views.factors": 7,
    "learning.trees": 12,
    "terms.kept_terms": 16,
    "work.neighbours": 6,
    "content.subject_dimensions": 8,
    "content.circuit_dimensions": 9,
}
HOST = {"host": "localhost"}


class Api:
    def __init__(self):
        self.key = issue_key(ApiKey(name="Careers site"))
        self.client = Client(headers=HOST | {"authorization": f"Bearer {self.key}"})

    def __call__(self, method, path, body=None):
        reply = self.client.generic(method, f"/api/v1/{path}", json.dumps(body), "application/json")
        assert reply.status_code < 300, reply.content
        return reply.json() if reply.content else None


def add_records(api):
    world = World(Size(users=40, open_jobs=30, events=350, projects=16), seed=1)
    profiles, jobs = list(world.profiles()), list(world.jobs())
    used = {name for record in profiles + jobs for name in record.get("skills", [])}
    api("POST", "skills/", [skill for skill in world.skills() if skill["name"] in used])
    api("POST", "users/", profiles)
    api("POST", "jobs/", jobs)
    api("POST", "events/", list(world.events()))
    api("POST", "projects/", list(world.projects()))
    open_jobs = Job.objects.open().values_list("ref", flat=True)
    api("POST", "jobs/", [{"id": ref, "expires_at": f"{FAR_OFF.date()}T12:00:00Z"} for ref in open_jobs])
    return [profile["id"] for profile in profiles if profile.get("skills") and profile["personalise"]]


def add_staff():
    """Each permission is held either by the editor, through a group, or by the analyst. The reader may view all."""
    permissions = list(Permission.objects.order_by("content_type", "pk"))
    group = Group.objects.create(name="Editors")
    group.permissions.set(each for each in permissions if each.content_type_id % 2)
    editor = User.objects.create_user("editor@example.com", PASSWORD, is_staff=True)
    editor.groups.add(group)
    analyst = User.objects.create_user("analyst@example.com", PASSWORD, is_staff=True)
    analyst.user_permissions.set(each for each in permissions if not each.content_type_id % 2)
    reader = User.objects.create_user("reader@example.com", PASSWORD, is_staff=True)
    reader.user_permissions.set(each for each in permissions if each.codename.startswith("view_"))
    return [editor, analyst, reader]


def signed_in(user):
    client = Client(headers=HOST)
    client.force_login(user)
    return client


def admin_statuses(user):
    reverse("admin:index")  # loads the admin
    names = [f"{model._meta.app_label}_{model._meta.model_name}_changelist" for model in admin.site._registry]
    pages = [reverse(f"admin:{name}") for name in [*names, "builds_recommender_inspector", "skills_skill_duplicates"]]
    pages += [reverse("admin:builds_recommender_settings", args=["jobs"]), reverse("admin:ingest_upload_add")]
    client = signed_in(user)
    return {page: client.get(page).status_code for page in sorted(pages)}


def distinct_overrides(recommender):
    """Every setting off its default, and no two with one value, so that a value finds its setting under any name."""
    settings = described(engine_of(recommender).defaults)
    chosen = {name: value for name, value in SMALL.items() if name in settings}
    for name, setting in settings.items():
        step = 1 if isinstance(setting.value, int) else 0.003
        nearby = (round(setting.value + sign * n * step, 3) for n in count(1) for sign in (-1, 1))
        free = (value for value in nearby if setting.low <= value <= setting.high and value not in chosen.values())
        if name not in chosen:
            chosen[name] = next(free)
    return chosen


def change_every_setting(owner):
    for name, model in DEFAULT_MODELS.items():
        overrides = distinct_overrides(name)
        half = dict(list(overrides.items())[::2])
        change_settings(name, overrides=half, default_model="", by=owner, note="Half of them")
        change_settings(name, overrides=overrides, default_model=model, by=owner, note="All of them")


def change_schedules():
    schedules = PeriodicTask.objects
    schedules.filter(name="Rebuild jobs").update(interval=IntervalSchedule.objects.create(every=3, period="hours"))
    nightly = CrontabSchedule.objects.create(minute="30", hour="2")
    schedules.filter(name="Rebuild skills").update(interval=None, crontab=nightly)
    schedules.filter(name="Evaluate jobs").update(enabled=False)


def run_experiment(api, users):
    """Enrols half of the users, and gives everyone's arm."""
    experiment = Experiment.objects.create(name="Variety and caution", salt="generated")
    for name, model, weight, overrides in [
        ("Control", "ranker", 40, {}),
        ("More variety", "skills", 25, {"lists.spacing": 30, "lists.company_spacing": 20}),
        ("A build of its own", "ranker", 35, {"learning.caution": 40.0, "walks.modesty": 0.5, "evidence.onward": 70}),
    ]:
        Arm.objects.create(experiment=experiment, name=name, model=model, weight=weight, overrides=overrides)
    arms.prepare()
    lifecycle.start(experiment)
    arms.prepare()
    for user in users[::2]:
        shown = api("GET", f"recommendations/jobs/?user={user}")
        view = {"user": user, "kind": "view", "job": shown["results"][0]["id"], "list": shown["list"]}
        api("POST", "events/", view | {"at": datetime.now(UTC).isoformat()})
    rollup.roll_up()
    lifecycle.take_reading(experiment)
    assert experiment.status == Experiment.Status.RUNNING
    choices = list(experiment.arms.all())
    return {user: choices[draw(experiment.salt, user, [arm.weight for arm in choices])].pk for user in users}


def upload_jobs(owner, ref):
    file = SimpleUploadedFile("jobs.csv", f"id,Position\n{ref},Lighthouse Keeper\n".encode())
    options = Options(columns={"title": "Position"}, values={"company": "Northern Lights"})
    uploads.submit(Upload(kind="jobs", sent_by=owner), [file], options)


def main():
    api = Api()
    revoked = ApiKey(name="Old site")
    revoked_key = issue_key(revoked)
    ApiKey.objects.filter(pk=revoked.pk).update(revoked_at=datetime.now(UTC))
    erased, member_ref, *users = add_records(api)
    api("DELETE", f"users/{erased}/")

    owner = User.objects.create_superuser("owner@example.com", PASSWORD)
    staff = add_staff()
    member = User.objects.get(ref=member_ref)
    member.email = "member@example.com"
    member.set_password(PASSWORD)
    member.save()

    upload_jobs(owner, "uploaded-before")
    uploads.load_next()
    event = {"id": "event-1", "user": member_ref, "kind": "view", "job": "uploaded-before"}
    api("POST", "events/", event)
    api("POST", "jobs/", {"id": "by-mail", "title": "Harbour Pilot", "apply_email": "hiring@example.com"})
    apply(user=member, job=Job.objects.get(ref="by-mail"), name="Sam", note="I know the tides.")

    change_schedules()
    change_every_setting(owner)
    call_command("rebuild")
    run_evaluation("skills")
    assigned = run_experiment(api, users)
    upload_jobs(owner, "uploaded-after")

    facts = {
        "api_key": api.key,
        "revoked_key": revoked_key,
        "password": PASSWORD,
        "owner": owner.email,
        "member": {"id": member_ref, "email": member.email, "session": signed_in(member).session.session_key},
        "admin_statuses": {user.email: admin_statuses(user) for user in staff},
        "erased_user": erased,
        "event_with_id": event,
        "arms": assigned,
        "job": {"id": "by-mail", "title": "Harbour Pilot"},
        "project": next(each for each in api("GET", "projects/")["results"] if each["name"] != "Untitled"),
        "pending_mail": {"to": "hiring@example.com", "note": "I know the tides."},
        "waiting_upload": {"id": "uploaded-after", "title": "Lighthouse Keeper", "company": "Northern Lights"},
    }
    Session.objects.update(expire_date=FAR_OFF)
    Path("facts.json").write_text(json.dumps(facts, indent=1))
