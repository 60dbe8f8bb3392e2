import secrets
from functools import partial
from typing import Self

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from jobs.models import Job


class Impression(models.Model):
    """One page of a job list or a search, as shown. It outlives its build and arm: no foreign keys."""

    list_id = models.UUIDField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="impressions")
    kind = models.CharField(max_length=8)  # personal, similar or search
    model = models.CharField(max_length=40)
    build_id = models.BigIntegerField(null=True)
    arm_id = models.BigIntegerField(null=True)
    first_position = models.PositiveIntegerField(db_column="first_place")
    at = models.DateTimeField()
    counted = models.BooleanField(default=False)  # in the daily figures
    jobs = models.TextField()  # ids in the order shown, joined by spaces
    sources = models.TextField()  # the source of each, likewise
    query = models.TextField(db_default="")  # a search's, as typed
    total = models.PositiveIntegerField(null=True)  # its exact matches
    starts_search = models.BooleanField(db_default=False)  # not a later page, a reload or a refinement

    class Meta:
        db_table = "experiments_shownlist"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["list_id", "first_position"], name="one_shown_page")]
        indexes = [models.Index(fields=["counted", "at"], name="shown_list_by_state")]


class DailyFigureQuerySet(models.QuerySet["DailyFigure"]):
    def of_lists(self) -> Self:
        """People ask for a search's jobs, so its rates say nothing of a recommender."""
        return self.exclude(kind="search")


class DailyFigure(models.Model):
    """What one day's recommendations at one position led to. It names nobody, and is kept for good."""

    day = models.DateField()  # on which they were shown, whenever the outcome came
    kind = models.CharField(max_length=8)  # personal, visitor, similar or search
    model = models.CharField(max_length=40)
    source = models.CharField(max_length=40)
    # The sources of `hybrid` that shared the page.
    source_mix = models.CharField(max_length=120, db_column="rivals")
    arm_id = models.BigIntegerField(db_index=True)  # 0 for none, since NULL escapes a unique index
    position = models.PositiveSmallIntegerField(db_column="place")
    shown = models.BigIntegerField(default=0)
    views = models.BigIntegerField(default=0)
    applications = models.BigIntegerField(default=0)
    hires = models.BigIntegerField(default=0)

    objects = DailyFigureQuerySet.as_manager()

    class Meta:
        default_permissions = ("view",)
        verbose_name = _("daily figure")
        constraints = [
            models.UniqueConstraint(
                fields=["day", "kind", "model", "source", "source_mix", "arm_id", "position"], name="one_daily_figure"
            )
        ]


class Credit(models.Model):
    """A view, application or hire that is attributed to a list, and so counted once."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="credits", db_index=False)
    job = models.ForeignKey(Job, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=5)
    list_id = models.UUIDField()
    figure = models.ForeignKey(DailyFigure, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["list_id", "job", "kind"], name="one_credit")]
        indexes = [models.Index(fields=["user", "job"], name="credit_by_user")]


class RollupState(models.Model):
    """One row: the roll-up's watermarks, and figures that are too slow for a page."""

    read_to = models.BigIntegerField(default=0)  # event ids
    # An event may commit after one with a higher id, so ids are read again later.
    reread_to = models.BigIntegerField(default=0)
    reread_next = models.BigIntegerField(default=0)
    reread_at = models.DateTimeField(default=timezone.now)
    counted_at = models.DateTimeField(null=True)
    shares = models.JSONField(default=dict)
    coverage = models.JSONField(default=dict)
    coverage_due = models.DateTimeField(default=timezone.now)
    queries = models.JSONField(default=dict)
    queries_due = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "experiments_ledger"
        default_permissions = ()

    @classmethod
    def current(cls) -> "RollupState":
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "RollupState":
        """Until the transaction ends, so that two workers never count the same thing."""
        return cls.objects.select_for_update().get_or_create(pk=1)[0]


class ExperimentQuerySet(models.QuerySet["Experiment"]):
    def running(self) -> Self:
        return self.filter(status=Experiment.Status.RUNNING)

    def under_way(self) -> Self:
        return self.filter(status__in=[Experiment.Status.STARTING, Experiment.Status.RUNNING])


class Experiment(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        STARTING = "starting", _("Starting")  # until each arm that needs a build has one
        RUNNING = "running", _("Running")
        ENDED = "ended", _("Ended")

    name = models.CharField(_("name"), max_length=200)
    question = models.TextField(_("question"), blank=True, help_text=_("What you want to learn, for later readers."))
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.DRAFT, editable=False)
    salt = models.CharField(max_length=32, default=partial(secrets.token_hex, 16), editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    started_at = models.DateTimeField(_("started"), null=True, editable=False)
    ended_at = models.DateTimeField(_("ended"), null=True, editable=False)
    read_at = models.DateTimeField(null=True, editable=False)

    objects = ExperimentQuerySet.as_manager()

    class Meta:
        verbose_name = _("experiment")
        verbose_name_plural = _("experiments")
        constraints = [models.UniqueConstraint(fields=["status"], condition=Q(status="running"), name="one_running")]

    def __str__(self) -> str:
        return self.name


class Arm(models.Model):
    """A job model with settings. An experiment's first arm is its control."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="arms")
    name = models.CharField(_("name"), max_length=60)
    model = models.CharField(_("model"), max_length=40)
    overrides = models.JSONField(_("settings"), default=dict, blank=True)  # on top of the site's
    weight = models.PositiveSmallIntegerField(_("weight"), default=50, validators=[MaxValueValidator(1000)])
    build_id = models.BigIntegerField(null=True, editable=False)  # its own, if its settings need one
    built_at = models.DateTimeField(null=True, editable=False)  # when a worker last tried
    scores = models.JSONField(null=True, editable=False)  # offline; None while they are pending
    error = models.TextField(blank=True, editable=False)  # why it has no scores, or no fresh build
    stopped_at = models.DateTimeField(null=True, editable=False)
    promoted_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("arm")
        verbose_name_plural = _("arms")
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def variant(self) -> str:
        """The name that its builds and evaluations go by."""
        return f"arm-{self.pk}"

    @property
    def sets_the_mix(self) -> bool:
        """Whether it has its own shares for `hybrid`, in place of the learnt ones."""
        return any(name.startswith("hybrid.") for name in self.overrides)


class Enrolment(models.Model):
    """A user's first exposure to an experiment. Their applications count from then on."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="enrolments", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["arm", "user"], name="one_enrolment")]


class Reading(models.Model):
    """An arm's result at a day's last look. It names nobody, so erasure leaves it."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="readings", db_index=False)
    day = models.DateField()
    users = models.PositiveIntegerField()
    applications = models.PositiveIntegerField()
    lift = models.JSONField()  # the fields of `statistics.Lift`

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["arm", "day"], name="one_reading_a_day")]
