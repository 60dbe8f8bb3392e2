"""A person's share of the projects: handing it over, and erasing it."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from accounts.erasure import id_sought, user_erasing
from accounts.models import User
from core import revisions
from core.db import sql
from core.records.batch import BATCH_SIZE
from projects.engagement import set_star
from projects.models import Project
from projects.records import delete_projects, project_record, save_projects


def project_data(user: User) -> dict[str, Any]:
    """The user's projects and stars, for the download of their data."""
    theirs = Project.objects.filter(Q(owner=user) | Q(author=user.ref)).order_by("pk")
    stars = user.stars.order_by("at").values_list("project__ref", "at")
    return {
        "projects": [project_record(project) for project in theirs.select_related("circuit")],
        "stars": [{"project": ref, "at": at} for ref, at in stars],
    }


@receiver(id_sought)
def _is_an_author(ref: str, **signal: Any) -> bool:
    return Project.objects.filter(author=ref).exists()


@receiver(user_erasing)
def _erase(user: User, **signal: Any) -> None:
    """What they made here goes. What another site holds under their id stays, without the id."""
    revisions.lock(revisions.PROJECTS)
    if (owned := Project.objects.owned_by(user)).exists():
        delete_projects(owned)
    authored = Project.objects.filter(author=user.ref).values_list("ref", flat=True)
    for refs in sql.chunks(authored, BATCH_SIZE):
        save_projects([{"id": ref, "author": ""} for ref in refs])
    for project in Project.objects.filter(starred__user=user).only("stars"):
        set_star(user=user, project=project, starred=False)
