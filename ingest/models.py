from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Upload(models.Model):
    """Files that an admin sent for a worker to load, and what came of it."""

    class Kind(models.TextChoices):
        SKILLS = "skills", _("Skills")
        PROFILES = "profiles", _("Profiles")
        JOBS = "jobs", _("Jobs")
        EVENTS = "events", _("Events")
        PROJECTS = "projects", _("Projects")

    class Status(models.TextChoices):
        DRAFT = "draft", _("Not loaded yet")
        WAITING = "waiting", _("Waiting")
        CHECKING = "checking", _("Checking")
        STORING = "storing", _("Storing")
        DONE = "done", _("Done")
        CHECKED = "checked", _("Checked, nothing stored")
        UNCHANGED = "unchanged", _("No changes")
        EMPTY = "empty", _("Nothing stored")
        REFUSED = "refused", _("Refused")
        FAILED = "failed", _("Failed")

    kind = models.CharField(_("kind of record"), max_length=10, choices=Kind)
    names = models.JSONField(_("files"), default=list)
    options = models.JSONField(default=dict)
    token = models.UUIDField(default=uuid4)  # names its files in storage
    holds_files = models.BooleanField(default=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)  # of the stage that the status names
    attempts = models.PositiveSmallIntegerField(default=0)
    message = models.TextField(blank=True)
    error_count = models.PositiveBigIntegerField(_("errors"), default=0, db_column="fault_count")
    first_errors = models.JSONField(default=list, db_column="first_faults")
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    sent_at = models.DateTimeField(_("sent"), default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return ", ".join(self.names[:3]) + (", …" if len(self.names) > 3 else "")

    @property
    def is_draft(self) -> bool:
        return self.status == self.Status.DRAFT

    @property
    def is_running(self) -> bool:
        return self.status in (self.Status.CHECKING, self.Status.STORING)

    @property
    def paths(self) -> list[str]:
        """Where its files are in storage. The names that they were sent with play no part."""
        return [f"uploads/{self.token}-{number}" for number in range(len(self.names))]

    @property
    def report_path(self) -> str:
        return f"uploads/{self.token}-report.csv"


class SavedMapping(models.Model):
    """How the last upload with some set of columns was read."""

    kind = models.CharField(max_length=10)
    signature = models.CharField(max_length=32)  # a hash of the columns' names
    options = models.JSONField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["kind", "signature"], name="one_saved_mapping")]


@receiver(post_delete, sender=Upload)
def remove_stored_files(instance: Upload, **kwargs: Any) -> None:
    for path in (*instance.paths, instance.report_path):
        default_storage.delete(path)
