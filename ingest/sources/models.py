from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ingest.options import DEFAULT_LIFETIME_DAYS, Options
from jobs.models import MAX_SOURCE_NAME, Job, JobQuerySet

MAPPING_OPTIONS = ("columns", "values", "date_order", "decimal", "encoding", "sheet")


def mapping_of(options: Options) -> dict[str, Any]:
    return {name: value for name in MAPPING_OPTIONS if (value := getattr(options, name))}


class JobSourceQuerySet(models.QuerySet["JobSource"]):
    def named(self, name: str) -> "JobSource | None":
        """In any case, or a slip of the shift key would load every job a second time."""
        return self.alias(lower=Lower("name")).filter(lower=Lower(models.Value(name))).first()

    def obtain(self, name: str) -> "JobSource":
        return self.named(name) or self.get_or_create(name=name)[0]

    def with_address(self) -> Self:
        return self.exclude(address="")

    def due(self) -> Self:
        now = timezone.now()
        return self.with_address().filter(due_at__lte=now).exclude(retry_at__gt=now)


class JobSource(models.Model):
    """Where some jobs come from: an address that is fetched, or files that are sent."""

    class Schedule(models.IntegerChoices):
        QUARTER_HOURLY = 15, _("Every 15 minutes")
        HOURLY = 60, _("Every hour")
        SIX_HOURLY = 360, _("Every 6 hours")
        DAILY = 1440, _("Every day")
        WEEKLY = 10080, _("Every week")
        NEVER = 0, _("Only when asked")

    name = models.CharField(max_length=MAX_SOURCE_NAME)  # starts its jobs' ids, so it never changes
    # Any part of these two may be a credential. See `credentials`.
    address = models.TextField(blank=True)
    header = models.TextField(blank=True)
    minutes = models.PositiveIntegerField(_("schedule"), choices=Schedule, default=Schedule.HOURLY)
    mapping = models.JSONField(default=dict, blank=True)  # of MAPPING_OPTIONS
    lifetime_days = models.PositiveSmallIntegerField(default=DEFAULT_LIFETIME_DAYS)
    quiet_days = models.PositiveSmallIntegerField(default=14)

    due_at = models.DateTimeField(_("next fetch"), null=True, editable=False)
    retry_at = models.DateTimeField(null=True, editable=False)  # from the server's Retry-After
    failures = models.PositiveIntegerField(default=0, editable=False)  # of fetches, in a row
    allow_shrink = models.BooleanField(default=False, editable=False)  # for the next fetch alone
    changed_at = models.DateTimeField(default=timezone.now, editable=False)  # when a run last changed a job
    # Headers for a conditional request. They hold while none of its jobs is past this revision.
    validators = models.JSONField(default=dict, editable=False)
    revision = models.BigIntegerField(default=0, editable=False)

    objects = JobSourceQuerySet.as_manager()

    class Meta:
        verbose_name = _("source")
        verbose_name_plural = _("sources")
        constraints = [models.UniqueConstraint(Lower("name"), name="one_source_name")]

    def __str__(self) -> str:
        return self.name

    def get_admin_url(self) -> str:
        return reverse("admin:sources_jobsource_runs", args=[self.pk])

    @property
    def jobs(self) -> JobQuerySet:
        return Job.objects.of_source(self.name)

    @property
    def is_asked_to_wait(self) -> bool:
        return bool(self.retry_at and self.retry_at > timezone.now())

    @property
    def next_fetch_at(self) -> datetime | None:
        return max(self.due_at, self.retry_at or self.due_at) if self.due_at and self.address else None

    def last_finished_run(self) -> "Run | None":
        return self.runs.exclude(status=Run.Status.RUNNING).first()

    @property
    def interval(self) -> timedelta | None:
        return timedelta(minutes=self.minutes) if self.minutes and self.address else None

    def options(self, given: Options) -> Options:
        """The options for a load: those given, or if they hold no mapping, with the source's."""
        mapping = {} if mapping_of(given) else self.mapping
        return replace(given, source=self.name, lifetime_days=self.lifetime_days, **mapping)

    def remember(self, options: Options) -> None:
        """Keeps an upload's mapping, unless the source's own is that of an address."""
        JobSource.objects.filter(pk=self.pk, address="").update(mapping=mapping_of(options))


class Run(models.Model):
    """One load of a source's jobs, and what came of it."""

    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        NOT_MODIFIED = "not_modified", _("Not modified")
        INCOMPLETE = "incomplete", _("Closed nothing")
        FAILED = "failed", _("Failed")

    source = models.ForeignKey(JobSource, models.CASCADE, related_name="runs")
    fetched = models.BooleanField(default=False)  # otherwise its files were sent
    status = models.CharField(max_length=12, choices=Status, default=Status.RUNNING)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    message = models.TextField(blank=True)
    changes = models.JSONField(default=dict)  # see `JobFeed.changes`
    error_count = models.PositiveBigIntegerField(default=0)
    first_errors = models.JSONField(default=list)

    class Meta:
        default_permissions = ()
        ordering = ("-pk",)
