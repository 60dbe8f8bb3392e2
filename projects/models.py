import zlib
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User, random_ref
from core.records.fields import MAX_ID

MAX_NAME = 500
VIEWS_PER_STAR = 5


# Who may see a project. `listed` is derived from `_PUBLIC`, by `projects.copies`.
_NOT_WITHDRAWN = ~Q(feed="withdrawn")
_PUBLIC = Q(access="public") & _NOT_WITHDRAWN
_OPEN_BY_LINK = ~Q(access="private") & _NOT_WITHDRAWN


class ProjectQuerySet(models.QuerySet["Project"]):
    def public(self) -> Self:
        return self.filter(_PUBLIC)

    def not_public(self) -> Self:
        return self.exclude(_PUBLIC)

    def with_is_public(self) -> Self:
        return self.annotate(is_public=_PUBLIC)

    def listable(self) -> Self:
        """Public, no placeholder, and the original among its copies."""
        return self.filter(listed=True)

    def readable_by(self, user: User | AnonymousUser) -> Self:
        """Those whose page the user may open."""
        return self.filter(_OPEN_BY_LINK | Q(owner=user) if user.is_authenticated else _OPEN_BY_LINK)

    def owned_by(self, user: User | AnonymousUser) -> Self:
        return self.filter(owner=user) if user.is_authenticated else self.none()

    def most_popular(self) -> Self:
        return self.order_by("-popularity", "-id")

    def newest_first(self) -> Self:
        return self.order_by("-id")

    def ids(self) -> "models.QuerySet[Project, int]":
        return self.values_list("pk", flat=True)


class Project(models.Model):
    class Access(models.TextChoices):
        PUBLIC = "public", _("Public")
        LIMITED = "limited", _("Limited")
        PRIVATE = "private", _("Private")

    class Feed(models.TextChoices):
        NONE = "", _("Not from a file")
        LISTED = "listed", _("From a file")
        WITHDRAWN = "withdrawn", _("Hidden because a full feed lacked it")

    ref = models.CharField(_("id"), max_length=MAX_ID, unique=True, default=random_ref)
    access = models.CharField(max_length=7, choices=Access)
    name = models.CharField(max_length=MAX_NAME, blank=True)
    author = models.CharField(max_length=MAX_ID, blank=True, db_index=True)
    # Who may edit it, for a project that was made on the site.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, editable=False, related_name="projects"
    )
    tags = models.JSONField(default=list, blank=True)
    stars = models.BigIntegerField(default=0)
    views = models.BigIntegerField(default=0)
    url = models.URLField(max_length=2048, blank=True)
    forked_from = models.CharField(max_length=MAX_ID, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    feed = models.CharField(max_length=9, choices=Feed, default=Feed.NONE, editable=False)

    # Derived by `projects.records` and `projects.copies`.
    design = models.BigIntegerField(default=0, editable=False, db_index=True)  # equal for copies; 0 if it is empty
    listed = models.BooleanField(default=False, editable=False)
    revision = models.BigIntegerField(default=0, editable=False, db_index=True)
    popularity = models.GeneratedField(
        expression=F("stars") * VIEWS_PER_STAR + F("views"), output_field=models.BigIntegerField(), db_persist=True
    )

    # Last, because SQLite reads through a long value to reach the columns after it.
    description = models.TextField(blank=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["-popularity", "-id"], condition=Q(listed=True), name="project_popular")]

    def __str__(self) -> str:
        return self.name or gettext("Untitled")


class StoredCircuit(models.Model):
    """A project's circuit file, and its features and thumbnail."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="circuit")
    digest = models.CharField(max_length=32)  # of the file
    fingerprint = models.CharField(max_length=32, blank=True)  # equal for copies; empty without parts
    parts = models.JSONField()  # counts by kind
    titles = models.TextField(blank=True)  # the sheets' names
    labels = models.TextField(blank=True)  # the labels and notes on them
    wiring = models.BinaryField()  # little-endian uint32 pairs: a pattern's hash, its count
    functions = models.BinaryField()  # the same, for the outputs' Boolean functions
    thumbnail = models.TextField(blank=True)
    packed = models.BinaryField()  # the file, compressed

    def __str__(self) -> str:
        return self.digest

    @property
    def source(self) -> bytes:
        """The file, as JSON."""
        return zlib.decompress(self.packed)


class Deletion(models.Model):
    """A tombstone, by which search knows what a build still holds of a deleted project. It has only numbers."""

    project_id = models.BigIntegerField()
    revision = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return str(self.project_id)


class Star(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="stars", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="starred")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_star")]

    def __str__(self) -> str:
        return str(self.project)


class Visit(models.Model):
    """That somebody opened some project today. The key is a keyed hash of the two and the day, and names neither."""

    key = models.CharField(max_length=64, primary_key=True)
    day = models.DateField(db_index=True)
