from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recommender.builds.kinds import engine_of


class Name(models.TextChoices):
    SKILLS = "skills", _("Skills")
    JOBS = "jobs", _("Jobs")
    PROJECTS = "projects", _("Projects")


class Build(models.Model):
    """One attempt to fit a recommender's models. Its files never change."""

    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Failed")
        DISCARDED = "discarded", _("Replaced")

    recommender = models.CharField(max_length=10, choices=Name)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    variant = models.CharField(max_length=60, blank=True, help_text=_("Set on a build for an experiment's arm."))
    overrides = models.JSONField(_("changed settings"), default=dict, blank=True)
    revision = models.BigIntegerField(default=0, help_text=_("It holds every record up to this revision."))
    folder = models.UUIDField(default=uuid4)
    files = models.JSONField(default=dict, help_text=_("Sizes by name."))
    checksums = models.JSONField(default=dict, help_text=_("SHA-256 digests by name."))
    summary = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["recommender", "variant", "status"], name="build_by_kind")]

    def __str__(self) -> str:
        return f"{self.get_recommender_display()} build {self.pk}"

    @property
    def seconds(self) -> float:
        """How long it took, or has taken so far."""
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()


class Recommender(models.Model):
    name = models.CharField(max_length=10, choices=Name, primary_key=True)
    live = models.ForeignKey(Build, models.PROTECT, null=True, related_name="+")
    # After a rollback, new builds wait until it is released.
    pinned = models.BooleanField(default=False, db_column="held")
    # When the rebuild that has yet to start was requested.
    pending_since = models.DateTimeField(null=True, db_column="owed_at")
    default_model = models.CharField(max_length=40, blank=True)
    overrides = models.JSONField(_("changed settings"), default=dict, blank=True)

    def __str__(self) -> str:
        return self.get_name_display()

    @property
    def serving_model(self) -> str:
        """The model that answers when a request names none."""
        return self.default_model or engine_of(self.name).default_model

    def builds(self) -> models.QuerySet[Build]:
        """Newest first, without those of experiments' arms."""
        return Build.objects.filter(recommender=self.name, variant="").order_by("-pk")

    def latest_evaluation(self) -> "Evaluation | None":
        return Evaluation.objects.filter(recommender=self.name, variant="").last()

    @classmethod
    def named(cls, name: str, *, lock: bool = False) -> "Recommender":
        rows = cls.objects.select_for_update() if lock else cls.objects.all()
        return rows.get_or_create(name=name)[0]


class SettingsChange(models.Model):
    """The settings as one change left them."""

    recommender = models.CharField(max_length=10, choices=Name)
    default_model = models.CharField(max_length=40, blank=True)
    overrides = models.JSONField(_("changed settings"), default=dict)
    note = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_recommender_display()} settings {self.pk}"


class SynonymGroup(models.Model):
    """Phrases that a search takes for one another. Whoever saves one advances `revisions.SYNONYMS`."""

    phrases = models.JSONField(default=list)

    class Meta:
        verbose_name = _("synonyms")
        verbose_name_plural = _("synonyms")

    def __str__(self) -> str:
        return ", ".join(self.phrases)


class Evaluation(models.Model):
    recommender = models.CharField(max_length=10, choices=Name)
    variant = models.CharField(max_length=60, blank=True)
    overrides = models.JSONField(_("changed settings"), default=dict)
    scores = models.JSONField(help_text=_("By model."))
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_recommender_display()} evaluation {self.pk}"

    @property
    def has_scores(self) -> bool:
        """False where there was too little history to test on."""
        return any(score["users"] for score in self.scores.values())
