"""An experiment's life: starting, being read, losing an arm that hurts, ending, and promoting its winner."""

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


class Refused(Exception):
    """The step cannot be taken. The message says why, for an admin to read."""


def lock(experiment: Experiment) -> Recommender:
    """One lock covers every experiment and the settings that they rest on. Reloads the experiment."""
    recommender = Recommender.named(Name.JOBS, lock=True)
    experiment.refresh_from_db()
    return recommender


def needs_build(arm: Arm) -> bool:
    site = Recommender.named(Name.JOBS).overrides
    return arm.weight > 0 and needs_own_build(Name.JOBS, {**site, **arm.overrides}, site)


def _move(experiment: Experiment, status: Status) -> None:
    experiment.status = status
    experiment.save()
    revisions.advance(revisions.BUILDS)
    enqueue(PREPARE_TASK)


def _refuse_beside_another(experiment: Experiment) -> None:
    if other := Experiment.objects.under_way().exclude(pk=experiment.pk).first():
        raise Refused(_("“%(name)s” is under way. End it first.") % {"name": other})


@transaction.atomic
def start(experiment: Experiment) -> None:
    """It runs at once, or as soon as a worker has made the builds that its arms need."""
    lock(experiment)
    if experiment.status != Status.DRAFT:
        raise Refused(_("It has been started already."))
    _refuse_beside_another(experiment)
    if experiment.arms.filter(scores__isnull=True).exists():
        raise Refused(_("A worker has yet to score its arms offline."))
    experiment.arms.update(build_id=None, built_at=None, error="")
    _move(experiment, Status.STARTING)
    run_if_built(experiment)


@transaction.atomic
def run_if_built(experiment: Experiment) -> None:
    """A starting experiment runs once its arms have their builds, and is a draft again if one of those failed."""
    lock(experiment)
    if experiment.status != Status.STARTING:
        return
    waiting = [arm for arm in experiment.arms.all() if needs_build(arm) and arm.build_id is None]
    if not waiting:
        experiment.started_at = timezone.now()
        _move(experiment, Status.RUNNING)
    elif any(arm.error for arm in waiting):
        _move(experiment, Status.DRAFT)


def read_if_due() -> None:
    for experiment in Experiment.objects.running().exclude(read_at__gt=timezone.now() - READ_EVERY):
        take_reading(experiment)


def take_reading(experiment: Experiment, now: datetime | None = None) -> None:
    """Stores the arms' standings and stops any that is clearly hurting. With only the control left, it ends."""
    now = now or timezone.now()
    found = readings.read(experiment, now)  # before the lock, since it can take seconds
    with transaction.atomic():
        lock(experiment)
        if experiment.status != Status.RUNNING or (experiment.read_at and experiment.read_at > now):
            return
        for reading in found:
            _keep(reading, now)
        experiment.read_at = now
        experiment.save()
        if experiment.arms.filter(stopped_at=None, weight__gt=0).count() < 2:
            experiment.ended_at = now
            _move(experiment, Status.ENDED)


def _keep(reading: Reading, now: datetime) -> None:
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
        _move(experiment, Status.ENDED)
    elif experiment.status == Status.STARTING:
        _move(experiment, Status.DRAFT)


@transaction.atomic
def promote(arm: Arm, *, by: User) -> None:
    """Makes the winner's model and settings the site's default, and ends the experiment on the reading that it won."""
    experiment = arm.experiment
    site = lock(experiment)
    winner = Report.of(experiment).winner
    if winner is None or winner.arm != arm:
        raise Refused(_("“%(arm)s” is not the winner on the latest figures.") % {"arm": arm})
    _refuse_beside_another(experiment)
    note = _("“%(arm)s” won the experiment “%(name)s”.") % {"arm": arm, "name": experiment}
    try:
        change_settings(Name.JOBS, overrides=site.overrides | arm.overrides, default_model=arm.model, by=by, note=note)
    except ValueError as error:
        raise Refused(str(error)) from error
    Arm.objects.filter(pk=arm.pk).update(promoted_at=timezone.now())
    _close(experiment)
