"""Rebuilds that are owed. The database keeps the debt, since a queue can lose a task."""

from django.utils import timezone

from core.queue import enqueue
from recommender.builds.kinds import switched_on
from recommender.builds.models import Recommender

REBUILD_TASK = "recommender.tasks.rebuild_if_owed"


def owe_rebuild(name: str) -> None:
    if name in switched_on() and Recommender.named(name).owed_at is None:
        Recommender.objects.filter(name=name).update(owed_at=timezone.now())
        enqueue(REBUILD_TASK, name)
