"""Lists, experiments and their users, for tests of what is measured."""

from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import Permission
from django.db.models import F
from django.test import Client
from django.utils import timezone

from accounts.locks import Lock
from accounts.models import User
from accounts.users import create_users
from jobs.models import Job
from recommender.experiments import lifecycle
from recommender.experiments.figures import total
from recommender.experiments.impressions import record_impression
from recommender.experiments.models import Arm, DailyFigure, Enrolment, Experiment, Impression
from recommender.experiments.rollup import roll_up
from tests.support.api import ago

JOBS = [f"j{n}" for n in range(12)]


def small_board(api):
    api.post("jobs/", [{"id": ref, "title": f"Nurse {ref}", "company": ref, "skills": ["Triage"]} for ref in JOBS])
    api.post("users/", [{"id": ref, "skills": ["Triage"]} for ref in ("ann", "bea")])


def show(user, jobs=JOBS[:4], *, days_ago=0, **more):
    """Records a list, and gives its id."""
    ids = dict(Job.objects.values_list("ref", "id"))
    page = {
        "list_id": uuid4(),
        "kind": "personal",
        "model": "ranker",
        "build_id": 1,
        "arm_id": None,
        "first_position": 1,
    }
    page |= {"sources": [more.get("model", "ranker")] * len(jobs)} | more
    record_impression(user_id=user and User.objects.get(ref=user).pk, jobs=[ids[ref] for ref in jobs], **page)
    Impression.objects.filter(list_id=page["list_id"]).update(at=F("at") - timedelta(days=days_ago))
    return str(page["list_id"])


def event(user, kind, job, list_id=None, **when):
    return {"user": user, "kind": kind, "job": job, "list": list_id} | ({"at": ago(**when)} if when else {})


def counted(**where):
    """Shown, views, applications and hires, once the figures are up to date."""
    roll_up()
    return total(DailyFigure.objects.filter(**where))


def draft(*arms, name="Test"):
    experiment = Experiment.objects.create(name=name, salt=name)
    for label, arm in zip("ABCDEFGH", arms or [{}, {"model": "popular"}], strict=False):
        Arm.objects.create(experiment=experiment, **{"name": label, "model": "ranker", "scores": {}} | arm)
    return experiment


def started(*arms, name="Test"):
    lifecycle.start(experiment := draft(*arms, name=name))
    return experiment


def fill(api, arm, users, applicants):
    """Puts new users in the arm an hour ago. That many of them apply for a job, from no list."""
    ids = create_users([f"{arm.pk}-{n}" for n in range(users)], Lock.ADD)
    joined = timezone.now() - timedelta(hours=1)
    Enrolment.objects.bulk_create(Enrolment(arm=arm, user_id=user.id, at=joined) for user in ids.values())
    if applicants:
        api.post("events/", [event(ref, "apply", "j0", minutes=5) for ref in sorted(ids)[:applicants]])


def with_results(api, *applicants, arms=()):
    """A running experiment with 300 users in each arm, just read."""
    experiment = started(*arms)
    for arm, count in zip(experiment.arms.all(), applicants, strict=True):
        fill(api, arm, 300, count)
    lifecycle.take_reading(experiment)
    return experiment


def staff(*permissions):
    """A signed-in client whose user has those permissions, or every one if given "all"."""
    user = User.objects.create_user(f"{uuid4().hex}@example.com", is_staff=True, is_superuser="all" in permissions)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client = Client()
    client.force_login(user)
    return client
