"""Experiments' slow work: arms' offline scores, and builds as fresh as the live one."""

import contextlib
import logging

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core import leases, revisions
from recommender.builds import pointer
from recommender.builds.models import Build, Name, Recommender
from recommender.experiments import lifecycle
from recommender.experiments.models import Arm, Experiment
from recommender.training.evaluation import run_evaluation
from recommender.training.rebuild import rebuild

logger = logging.getLogger(__name__)


def _serving() -> QuerySet[Arm]:
    return Arm.objects.filter(experiment__in=Experiment.objects.under_way(), stopped_at=None)


def _unscored() -> QuerySet[Arm]:
    return Arm.objects.filter(scores__isnull=True).exclude(experiment__status=Experiment.Status.ENDED)


def _unbuilt() -> list[Arm]:
    """An arm on an older build than the control's would lose for its age, so each follows the live build."""
    live = Recommender.named(Name.JOBS).live
    stale = Q(built_at=None) | Q(built_at__lt=live.started_at) if live else Q(built_at=None)
    return [arm for arm in _serving().filter(stale) if arm.build_id or lifecycle.needs_build(arm)]


def _unused_builds() -> QuerySet[Build]:
    builds = Build.objects.filter(recommender=Name.JOBS, status=Build.Status.READY, variant__startswith="arm-")
    return builds.exclude(variant__in=[arm.variant for arm in _serving()])


def _starting() -> QuerySet[Experiment]:
    return Experiment.objects.filter(status=Experiment.Status.STARTING)


def has_pending_work() -> bool:
    return _unscored().exists() or _starting().exists() or bool(_unbuilt()) or _unused_builds().exists()


def prepare() -> None:
    """Does the pending work. Whatever another process holds a lease on stays pending."""
    with contextlib.suppress(leases.Busy), leases.acquire("prepare arms"):
        for build in _unused_builds():
            pointer.discard(build)
        for arm in _unbuilt():
            _build(arm)
        for experiment in _starting():
            lifecycle.run_if_built(experiment)
        for arm in _unscored():
            _score(arm)


def _build(arm: Arm) -> None:
    row = Arm.objects.filter(pk=arm.pk)
    began = timezone.now()
    build = rebuild(Name.JOBS, variant=arm.variant, overrides=arm.overrides)
    with transaction.atomic():
        row.update(built_at=began, error=build.error)
        if build.status == Build.Status.READY:
            row.update(build_id=build.pk)
            revisions.advance(revisions.BUILDS)


def _score(arm: Arm) -> None:
    try:
        evaluation = run_evaluation(Name.JOBS, variant=arm.variant, overrides=arm.overrides, models=[arm.model])
        outcome = {"scores": evaluation.scores[arm.model], "error": ""}
    except Exception as error:  # Left pending, it would fail again every minute.
        logger.exception("An arm could not be scored.")
        outcome = {"scores": {}, "error": f"{type(error).__name__}: {error}"}
    with transaction.atomic():
        # The draft may have been edited meanwhile.
        current = Arm.objects.select_for_update().filter(pk=arm.pk).first()
        if current and (current.model, current.overrides) == (arm.model, arm.overrides):
            Arm.objects.filter(pk=arm.pk).update(**outcome)
