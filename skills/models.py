from typing import Self

from django.conf import settings
from django.db import models
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.records.fields import MAX_NAME

# Sent with `source` and `target` inside a merge's transaction, before the source skill is deleted.
skill_merging = Signal()


class SkillQuerySet(models.QuerySet["Skill"]):
    def active(self) -> Self:
        """Those that anyone may be shown."""
        return self.filter(status=Skill.Status.ACTIVE)

    def pending(self) -> Self:
        return self.filter(status=Skill.Status.PENDING)

    def noise(self) -> Self:
        return self.filter(status=Skill.Status.NOISE)

    def listed(self) -> Self:
        """What the vocabulary would hold if it did not clean itself."""
        return self.filter(status__in=(Skill.Status.ACTIVE, Skill.Status.NOISE))

    def not_hidden(self) -> Self:
        return self.filter(status__in=Skill.NOT_HIDDEN)


class Skill(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active", _("Active")
        PENDING = "pending", _("Pending review")
        HIDDEN = "hidden", _("Hidden")
        NOISE = "noise", _("Not a skill")  # an employer's tag that `skills.learning` has left out

    NOT_HIDDEN = Status.ACTIVE, Status.PENDING, Status.NOISE  # these count for the users who have them

    name = models.CharField(max_length=MAX_NAME)
    # The folded name. SQLite's `lower` knows only ASCII, so an index on the name would not do.
    key = models.CharField(max_length=MAX_NAME, unique=True, editable=False)
    category = models.CharField(max_length=MAX_NAME, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE, db_index=True)
    # Such a name is still its users' own text, and goes with the last of them.
    hidden_while_pending = models.BooleanField(db_default=False, editable=False)
    # An admin or a loaded vocabulary has vouched for it, so it is never taken for noise.
    is_reviewed = models.BooleanField(db_default=False, editable=False)
    # The commoner name of the same skill. Unlike a merge it moves nothing, and can be undone.
    synonym_of = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")

    objects = SkillQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class PendingSkill(Skill):
    """Gives the review queue an admin page. It goes by the permissions for skills."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("skill to review")
        verbose_name_plural = _("skills to review")


class NoiseSkill(Skill):
    """Gives the tags that were left out an admin page."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("tag that is no skill")
        verbose_name_plural = _("tags that are no skills")


class Alias(models.Model):
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=MAX_NAME)
    key = models.CharField(max_length=MAX_NAME, unique=True, editable=False)
    # Made by an admin or a merge. Loading a vocabulary again replaces only the others.
    is_manual = models.BooleanField(default=False, db_column="pinned")

    class Meta:
        default_permissions = ()
        verbose_name_plural = _("aliases")

    def __str__(self) -> str:
        return self.name


class DistinctPair(models.Model):
    """Two skills that look like duplicates, and that an admin has said are not."""

    one = models.ForeignKey(Skill, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Skill, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["one", "other"], name="one_distinct_pair")]

    @classmethod
    def all_pairs(cls) -> set[frozenset[int]]:
        return {frozenset(pair) for pair in cls.objects.values_list("one", "other")}


class WordUsage(models.Model):
    """One row: what the site's postings have shown about everyday words, and the site's size at the time."""

    jobs = models.PositiveIntegerField()
    skills = models.PositiveIntegerField()
    learnt_at = models.DateTimeField()
    encoder = models.CharField(max_length=64, db_default="")  # its identity, if there was one
    ambiguities = models.JSONField(db_column="doubts")

    class Meta:
        default_permissions = ()


class UserSkill(models.Model):
    class Source(models.TextChoices):
        SUGGESTION = "suggestion", _("Tapped a suggestion")
        SEARCH = "search", _("Searched")
        RESUME = "resume", _("From a résumé")
        IMPORT = "import", _("Came with the profile, by file or API")
        UPDATE = "update", _("Added later by file, API or an admin")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="user_skills", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="user_skills")
    source = models.CharField(max_length=10, choices=Source, default=Source.UPDATE)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("person's skill")
        verbose_name_plural = _("people's skills")
        constraints = [models.UniqueConstraint(fields=["user", "skill"], name="one_holding")]

    def __str__(self) -> str:
        return str(self.skill)
