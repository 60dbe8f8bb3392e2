import secrets
from functools import partial
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.locks import lock_user
from core.records.fields import MAX_ID
from core.work import Level

# An id for a record made on the site, which no caller's own id will meet.
# Migrations store a partial by value, and so need not import this module.
random_ref = partial(secrets.token_hex, 10)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def known_as(self, text: str) -> models.QuerySet["User"]:
        """Those with this id or this email address."""
        return self.filter(models.Q(ref=text) | models.Q(email=text.lower()))

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    """A person. One who came by file or API has no address and no password, so nobody can sign in as them."""

    ref = models.CharField(_("id"), max_length=MAX_ID, unique=True, default=random_ref)
    email = models.EmailField(_("email address"), unique=True, null=True, blank=True)
    # The address that they have asked to change to. See `accounts.addresses`.
    pending_email = models.EmailField(null=True, editable=False)  # noqa: DJ001
    is_staff = models.BooleanField(_("staff status"), default=False)
    is_active = models.BooleanField(_("active"), default=True)
    date_joined = models.DateTimeField(_("date joined"), default=timezone.now)
    personalise = models.BooleanField(_("personalise"), default=True)
    locations = models.JSONField(_("places wanted"), default=list, blank=True)
    employment_types = models.JSONField(_("kinds of work wanted"), default=list, blank=True)
    # With defaults in the database too, since users are also made in SQL. See `skills.preferences`.
    titles = models.JSONField(_("jobs wanted"), default=list, db_default=[], blank=True)
    level = models.CharField(_("level wanted"), max_length=9, choices=Level, default="", db_default="", blank=True)
    salary_min = models.FloatField(_("lowest pay"), null=True, blank=True)
    salary_period = models.CharField(_("period of that pay"), max_length=5, default="", db_default="", blank=True)
    radius_km = models.FloatField(_("distance from those places (km)"), null=True, blank=True)
    workplaces = models.JSONField(_("workplaces wanted"), default=list, db_default=[], blank=True)
    hidden_companies = models.JSONField(_("hidden employers"), default=list, db_default=[], blank=True)
    onboarding_started_at = models.DateTimeField(null=True, blank=True)
    onboarded_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(personalise=False), name="user_opted_out"),
            models.Index(
                fields=["onboarded_at"], condition=models.Q(onboarded_at__isnull=False), name="user_onboarded"
            ),
        ]

    def __str__(self) -> str:
        return self.email or self.ref

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Django would insert the row again if the user had been erased since it was read."""
        with transaction.atomic():
            if not self._state.adding:
                lock_user(self)
            super().save(*args, **kwargs)

    def clean(self) -> None:
        self.email = self.email.lower() if self.email else None
        if self.is_staff and not self.email:
            raise ValidationError({"email": _("Staff need an address to sign in with.")})


class ErasedUser(models.Model):
    """All that is left of an erased user: a keyed hash of their id."""

    digest = models.CharField(max_length=64, primary_key=True)


class KeyFingerprint(models.Model):
    """A secret key that this database is used with. See `accounts.secret_keys`."""

    digest = models.CharField(max_length=64, primary_key=True)
    hashed_ids = models.BooleanField(default=False)  # whether some erased ids were hashed with it

    class Meta:
        default_permissions = ()


class ApiKey(models.Model):
    name = models.CharField(max_length=200)
    prefix = models.CharField(max_length=12, editable=False, help_text=_("How the key starts."))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("API key")

    def __str__(self) -> str:
        return self.name
