"""An experiment's states: starting, readings, stopping a harmful arm, ending, promotion."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core import revisions
from core.queue import enqueue
from recommender.builds.models import Name, Recommender
from recommender.builds.settings import change_settings, needs_own_build
from recommender.experiments import readings
from recommender.experiments.models import Arm, Experiment, Reading
from recommender.experiments.report import Report
from recommender.experiments.statistics import Lift

READ_EVERY = timedelta(minutes=10)
PREPARE_TASK = "recommender.tasks.prepare_arms"

Status = Experiment.Status


class TransitionError(Exception):
    """The step cannot be taken. The message says why, for an admin to read."""


def lock(experiment: Experiment) -> Recommender:
    """One lock covers every experiment and the settings that they rest on. Reloads the experiment."""
    recommender = Recommender.named(Name.JOBS, lock=True)
    experiment.refresh_from_db()
    return recommender


def needs_build(arm: Arm) -> bool:
    site = Recommender.named(Name.JOBS).overrides
    return arm.weight > 0 and needs_own_build(Name.JOBS, {**site, **arm.overrides}, site)


def _set_status(experiment: Experiment, status: Status) -> None:
    experiment.status = status
    experiment.save()
    revisions.advance(revisions.BUILDS)
    enqueue(PREPARE_TASK)


def _require_no_other(experiment: Experiment) -> None:
    if other := Experiment.objects.under_way().exclude(pk=experiment.pk).first():
        raise TransitionError(_("“%(name)s” is under way. End it first.") % {"name": other})


@transaction.atomic
def start(experiment: Experiment) -> None:
    """It runs at once, or as soon as a worker has made the builds that its arms need."""
    lock(experiment)
    if experiment.status != Status.DRAFT:
        raise TransitionError(_("It has been started already."))
    _require_no_other(experiment)
    if experiment.arms.filter(scores__isnull=True).exists():
        raise TransitionError(_("A worker has yet to score its arms offline."))
    experiment.arms.update(build_id=None, built_at=None, error="")
    _set_status(experiment, Status.STARTING)
    run_if_built(experiment)


@transaction.atomic
def run_if_built(experiment: Experiment) -> None:
    """It runs once its arms have their builds, and is a draft again if one failed."""
    lock(experiment)
    if experiment.status != Status.STARTING:
        return
    waiting = [arm for arm in experiment.arms.all() if needs_build(arm) and arm.build_id is None]
    if not waiting:
        experiment.started_at = timezone.now()
        _set_status(experiment, Status.RUNNING)
    elif any(arm.error for arm in waiting):
        _set_status(experiment, Status.DRAFT)


def read_if_due() -> None:
    due_at = timezone.now() - READ_EVERY
    for experiment in Experiment.objects.running().exclude(read_at__gt=due_at):
        take_reading(experiment)


def take_reading(experiment: Experiment, now: datetime | None = None) -> None:
    """An interim analysis. It stops any harmful arm, and ends if only the control is left."""
    now = now or timezone.now()
    found = readings.read(experiment, now)  # before the lock, since it can take seconds
    with transaction.atomic():
        lock(experiment)
        is_outdated = experiment.read_at and experiment.read_at > now
        if experiment.status != Status.RUNNING or is_outdated:
            return
        for reading in found:
            _store(reading, now)
        experiment.read_at = now
        experiment.save()
        if experiment.arms.filter(stopped_at=None, weight__gt=0).count() < 2:
            experiment.ended_at = now
            _set_status(experiment, Status.ENDED)


def _store(reading: Reading, now: datetime) -> None:
    serving = Arm.objects.filter(pk=reading.arm_id, stopped_at=None)
    if not serving.exists():
        return
    values = {name: getattr(reading, name) for name in ("users", "applications", "lift")}
    Reading.objects.update_or_create(arm=reading.arm, day=reading.day, defaults=values)
    if Lift(*reading.lift).worse:
        serving.update(stopped_at=now)
        revisions.advance(revisions.BUILDS)


def end(experiment: Experiment) -> None:
    """Everyone gets the site's default again. One that had not begun to run is a draft again."""
    take_reading(experiment)
    with transaction.atomic():
        lock(experiment)
        _close(experiment)


def _close(experiment: Experiment) -> None:
    if experiment.status == Status.RUNNING:
        experiment.ended_at = timezone.now()
        _set_status(experiment, Status.ENDED)
    elif experiment.status == Status.STARTING:
        _set_status(experiment, Status.DRAFT)


@transaction.atomic
def promote(arm: Arm, *, by: User) -> None:
    """Makes the winner the site's default, and ends on the reading that it won."""
    experiment = arm.experiment
    site = lock(experiment)
    winner = Report.of(experiment).winner
    if winner is None or winner.arm != arm:
        raise TransitionError(_("“%(arm)s” is not the winner on the latest figures.") % {"arm": arm})
    _require_no_other(experiment)
    note = _("“%(arm)s” won the experiment “%(name)s”.") % {"arm": arm, "name": experiment}
    overrides = site.overrides | arm.overrides
    try:
        change_settings(Name.JOBS, overrides=overrides, default_model=arm.model, by=by, note=note)
    except ValueError as error:
        raise TransitionError(str(error)) from error
    Arm.objects.filter(pk=arm.pk).update(promoted_at=timezone.now())
    _close(experiment)
