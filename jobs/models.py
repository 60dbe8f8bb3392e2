import operator
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User, random_ref
from core.models import OutboxEntry
from core.records.fields import LATEST, MAX_ID
from core.work import Level, Workplace
from jobs.places.geometry import Point, stated_point
from skills.models import Skill

MAX_LINE = 500
MAX_SOURCE_NAME = 40
# A sender's "now" may be a little ahead of ours. A clock that is further out only delays its jobs by as much.
CLOCK_SKEW = timedelta(seconds=2)
NEWEST_FIRST = "-posted_at", "-id"
_OPERATORS = {"gt": operator.gt, "lte": operator.le}


def default_period() -> str:  # the first migration names it
    return str(settings.KINDRED_SALARY_PERIOD)


def posted_by(now: datetime | None = None) -> datetime:
    """The latest `posted_at` that has come. A job with a later one is scheduled."""
    return (now or timezone.now()) + CLOCK_SKEW


def open_at(now: datetime | None = None) -> dict[str, datetime]:
    """What "open" means, as lookups: posted, and neither closed nor expired."""
    now = now or timezone.now()
    return {"ends_at__gt": now, "posted_at__lte": posted_by(now)}


def scheduled_at(now: datetime | None = None) -> dict[str, datetime]:
    now = now or timezone.now()
    return {"ends_at__gt": now, "posted_at__gt": posted_by(now)}


def satisfies(job: object, lookups: Mapping[str, datetime]) -> bool:
    """`filter(**lookups)`, for a job that has been read already."""
    for lookup, limit in lookups.items():
        field, comparison = lookup.split("__")
        if not _OPERATORS[comparison](getattr(job, field), limit):
            return False
    return True


class Place(models.Model):
    """A location as jobs write it, and where it is. See `jobs.places.locating`."""

    key = models.BigIntegerField(unique=True, editable=False)  # a fingerprint of the name and the country
    name = models.CharField(max_length=MAX_LINE)
    country = models.CharField(_("country that its jobs state"), max_length=2, blank=True, editable=False)
    label = models.CharField(_("taken for"), max_length=MAX_LINE, blank=True)
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)
    everywhere = models.BooleanField(default=False, help_text=_("Its jobs are within any distance of any place."))
    is_corrected = models.BooleanField(_("corrected"), default=False, editable=False)
    areas = models.TextField(default="", editable=False)  # its country, region and towns: "|GB.||GB.ENG||2644688|"
    vote = models.CharField(max_length=2, blank=True, editable=False)  # the country that its name alone suggests
    home = models.CharField(max_length=2, blank=True, editable=False)  # the site's country when it was looked up

    def __str__(self) -> str:
        return self.name

    @property
    def point(self) -> Point | None:
        return stated_point(self.latitude, self.longitude)


class PlaceAlias(models.Model):
    place = models.ForeignKey(Place, models.CASCADE, related_name="aliases")
    key = models.BigIntegerField(unique=True)
    name = models.CharField(max_length=MAX_LINE)

    class Meta:
        default_permissions = ()


class JobQuerySet(models.QuerySet["Job"]):
    def existing(self) -> Self:
        return self.exclude(status=Job.Status.DELETED)

    def open(self, now: datetime | None = None) -> Self:
        return self.filter(**open_at(now))

    def scheduled(self, now: datetime | None = None) -> Self:
        return self.filter(**scheduled_at(now))

    def not_ended(self) -> Self:
        """Open or scheduled."""
        return self.filter(ends_at__gt=timezone.now())

    def ended(self, now: datetime | None = None) -> Self:
        """Closed, expired or deleted."""
        return self.filter(ends_at__lte=now or timezone.now())

    def containing(self, words: Iterable[str]) -> Self:
        """Every word, in any text. It reads each job, so it is for the admin and for jobs that await a build."""
        columns = "title", "company", "company_key", "location", "place_key", "description"
        anywhere = (Q(*((f"{column}__icontains", word) for column in columns), _connector=Q.OR) for word in words)
        return self.filter(*anywhere)

    def of_source(self, name: str) -> Self:
        """SQLite uses a partial index only for a query that repeats its condition."""
        return self.filter(source=name).exclude(source="") if name else self.filter(source="")

    def newest_first(self) -> Self:
        return self.order_by(*NEWEST_FIRST)

    def ids(self) -> "models.QuerySet[Any, int]":
        return self.values_list("pk", flat=True)

    def in_order(self, ids: Sequence[int]) -> list["Job"]:
        found = self.in_bulk(ids)
        return [found[pk] for pk in ids]


class Job(models.Model):
    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")
        DELETED = "deleted", _("Deleted")

    class Period(models.TextChoices):
        HOUR = "hour", _("an hour")
        DAY = "day", _("a day")
        WEEK = "week", _("a week")
        MONTH = "month", _("a month")
        YEAR = "year", _("a year")

    class Feed(models.TextChoices):
        NONE = "", _("Not from a file")
        LISTED = "listed", _("From a file")
        WITHDRAWN = "withdrawn", _("Closed because a full feed lacked it")

    class Basis(models.TextChoices):
        STATED = "stated", _("as stated")
        TITLE = "title", _("from its title or type")
        EXPERIENCE = "years", _("from the experience that it asks for")
        PAY = "pay", _("from its pay")
        USUAL = "usual", _("as is usual for its title")

    ref = models.CharField(_("id"), max_length=MAX_ID, unique=True, default=random_ref)
    title = models.CharField(max_length=MAX_LINE)
    company = models.CharField(max_length=MAX_LINE, blank=True)
    location = models.CharField(max_length=MAX_LINE, blank=True)
    country = models.CharField(max_length=2, blank=True)
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)
    workplace = models.CharField(max_length=6, choices=Workplace, blank=True)
    level = models.CharField(max_length=9, choices=Level, blank=True)
    categories = models.JSONField(default=list, blank=True)
    employment_types = models.JSONField(default=list, blank=True)
    salary_min = models.FloatField(null=True, blank=True)
    salary_max = models.FloatField(null=True, blank=True)
    salary_period = models.CharField(max_length=5, choices=Period, default=default_period)
    currency = models.CharField(max_length=3, blank=True, help_text=_("A code such as EUR. Empty for the site's own."))
    salary = models.CharField(_("pay as text"), max_length=MAX_LINE, blank=True)
    attributes = models.JSONField(default=dict, blank=True)  # the sender's own
    url = models.URLField(max_length=2048, blank=True)
    apply_email = models.EmailField(blank=True)
    posted_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    status = models.CharField(max_length=7, choices=Status, default=Status.OPEN)
    closed_at = models.DateTimeField(null=True, editable=False)
    feed = models.CharField(max_length=9, choices=Feed, default=Feed.NONE, editable=False)
    source = models.CharField(max_length=MAX_SOURCE_NAME, default="", editable=False)  # its name: see `jobs.feed`
    edited = models.TextField(default="", editable=False)  # field names, between spaces: see `jobs.edits`
    shared_advert = models.BigIntegerField(null=True, editable=False)  # see `jobs.duplicates`

    # Derived by `jobs.records`, so that every reader agrees and can use an index.
    ends_at = models.DateTimeField(default=LATEST, editable=False, db_index=True)  # closed or expired
    place_key = models.TextField(default="", editable=False)
    kind_key = models.TextField(default="", editable=False)
    company_key = models.TextField(default="", editable=False)
    yearly_salary = models.FloatField(default=0, editable=False)  # 0 where pay does not compare
    advert = models.BigIntegerField(default=0, editable=False)  # a fingerprint, equal for reposts
    revision = models.BigIntegerField(default=0, editable=False, db_index=True)
    vocabulary_revision = models.BigIntegerField(default=0, editable=False, db_index=True)
    # Its text has been read with the encoder. A load does not wait for that.
    is_refined = models.BooleanField(default=False, db_default=False, editable=False)

    # What the record states, or else what `jobs.inference` works out.
    level_key = models.CharField(max_length=9, choices=Level, default="", editable=False)
    level_basis = models.CharField(max_length=6, choices=Basis, default=Basis.USUAL, editable=False)
    workplace_key = models.CharField(max_length=6, choices=Workplace, default="", editable=False)
    place = models.ForeignKey(Place, models.SET_NULL, null=True, editable=False, related_name="jobs")
    area_key = models.TextField(default="", editable=False)  # `Place.areas`, or "|*|" for everywhere
    x = models.FloatField(null=True, editable=False)  # a `Point`
    y = models.FloatField(null=True, editable=False)
    z = models.FloatField(null=True, editable=False)
    inference_version = models.SmallIntegerField(default=0, editable=False, db_index=True)

    # Last, because SQLite reads through a long value to reach the columns after it.
    description = models.TextField(blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        # Each holds all that a search needs of a job, so that the wide rows are read for one page only.
        indexes = [
            models.Index(fields=["-posted_at", "-id", "ends_at"], name="job_newest"),
            models.Index(fields=["id", "ends_at", "posted_at"], name="job_dates"),
            models.Index(fields=["ends_at"], condition=Q(is_refined=False), name="job_unrefined"),
            models.Index(fields=["source", "ends_at", "revision"], condition=~Q(source=""), name="job_by_source"),
        ]

    def __str__(self) -> str:
        return self.title or self.ref

    def get_absolute_url(self) -> str:
        """Its page, or nothing on a site without pages."""
        has_pages = {"jobs", "pages"} <= settings.KINDRED_FEATURES
        return reverse("job", args=[self.ref]) if has_pages else ""

    @property
    def point(self) -> Point | None:
        return None if self.x is None or self.y is None or self.z is None else (self.x, self.y, self.z)

    @property
    def is_open(self) -> bool:
        return satisfies(self, open_at())

    @property
    def is_scheduled(self) -> bool:
        return satisfies(self, scheduled_at())

    def is_visible_to(self, user: User | AnonymousUser) -> bool:
        """Until it is posted, only to staff and to users who have an event for it."""
        if self.posted_at <= posted_by():
            return True
        if user.has_perm("jobs.view_job") or user.has_perm("jobs.change_job"):
            return True
        return user.is_authenticated and self.events.filter(user=user).exists()


class ReusedId(models.Model):
    """The id that a deleted job had, until a new job took it. See `jobs.reuse`."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="+")
    ref = models.CharField(max_length=MAX_ID, db_index=True)
    until = models.DateTimeField()  # events that name the id and are no later are about the deleted job

    class Meta:
        default_permissions = ()


class JobSkill(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="job_skills", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="job_skills")
    tagged = models.BooleanField(default=False, help_text=_("The employer listed it."))
    mentions = models.PositiveIntegerField(default=0, help_text=_("How often the title and description name it."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "skill"], name="one_job_skill")]


class Event(models.Model):
    """Something that a user did. Events are added, and never changed."""

    class Kind(models.TextChoices):
        VIEW = "view", _("Viewed")
        SAVE = "save", _("Saved")
        UNSAVE = "unsave", _("Unsaved")
        APPLY = "apply", _("Applied")
        DISMISS = "dismiss", _("Dismissed")
        UNDISMISS = "undismiss", _("Undid a dismissal")
        HIRE = "hire", _("Hired")
        SEARCH = "search", _("Searched")

    class Reason(models.TextChoices):
        """Why a job was dismissed."""

        EMPLOYER = "employer", _("This employer")
        KIND = "kind", _("This kind of job")
        LEVEL = "level", _("The level")
        PLACE = "place", _("The place")
        PAY = "pay", _("The pay")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="events", db_index=False)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="events")
    kind = models.CharField(max_length=9, choices=Kind)
    query = models.CharField(max_length=MAX_LINE, blank=True)
    reason = models.CharField(max_length=8, choices=Reason, null=True, blank=True)  # noqa: DJ001
    at = models.DateTimeField(default=timezone.now, db_index=True)
    list_id = models.UUIDField(_("list"), null=True, blank=True)
    ref = models.CharField(_("id"), max_length=MAX_ID, blank=True)
    # Equal for events that are the same. One column, since NULL escapes a unique index.
    key = models.UUIDField(unique=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["user", "at"], name="event_by_user"),
            models.Index(fields=["at"], condition=Q(kind="apply"), name="event_applications"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.job or self.query}"


class _KindManager(models.Manager[Event]):
    def get_queryset(self) -> models.QuerySet[Event]:
        return super().get_queryset().filter(kind=self.model.KIND)  # type: ignore[attr-defined]


class View(Event):
    KIND = Event.Kind.VIEW
    objects: ClassVar[_KindManager] = _KindManager()

    class Meta:
        proxy = True


class Application(Event):
    KIND = Event.Kind.APPLY
    objects: ClassVar[_KindManager] = _KindManager()

    class Meta:
        proxy = True


class Delivery(OutboxEntry):
    """What an applicant wrote on the site, and how it reaches someone. See `jobs.applications`."""

    class Route(models.TextChoices):
        MAIL = "mail", _("Mailed to the employer")
        LINK = "link", _("Sent to the employer's site")
        STAFF = "staff", _("Waits for staff")

    application = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="delivery")
    route = models.CharField(max_length=5, choices=Route)
    name = models.CharField(_("applicant's name"), max_length=200, blank=True)
    note = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = _("deliveries")
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="delivery_pending")]
