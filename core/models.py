from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

MAX_ERROR = 500


class OutboxEntry(models.Model):
    """A row that stands for one mail. See `core.outbox`."""

    due_at = models.DateTimeField(null=True, editable=False)  # set for as long as the mail is pending
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)
    sent_at = models.DateTimeField(null=True, editable=False)
    error = models.CharField(
        _("why it was not mailed"), max_length=MAX_ERROR, blank=True, editable=False, db_column="fault"
    )

    class Meta:
        abstract = True


class AccountMail(OutboxEntry):
    """A mail about someone's account. It may hold a secret link, so it is kept only until it is sent or given up."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    key = models.UUIDField(editable=False)  # for its Message-ID

    class Meta:
        default_permissions = ()


class Revision(models.Model):
    """A counter of changes to one kind of record. See `core.revisions`."""

    name = models.CharField(max_length=40, primary_key=True)
    value = models.BigIntegerField(default=0)

    class Meta:
        db_table = "accounts_revision"
        default_permissions = ()


class Lease(models.Model):
    """A claim on a piece of work, which lapses if its holder dies. See `core.leases`."""

    name = models.CharField(max_length=100, primary_key=True)
    holder = models.CharField(max_length=300)
    until = models.DateTimeField()

    class Meta:
        db_table = "builds_lease"
        default_permissions = ()


class Heartbeat(models.Model):
    """When a worker last ran the sweep. See `core.heartbeat`."""

    name = models.CharField(max_length=40, primary_key=True)
    at = models.DateTimeField()

    class Meta:
        db_table = "builds_heartbeat"
        default_permissions = ()


class Incident(models.Model):
    """A failure that Kindred recovered from. See `core.incidents`."""

    class Kind(models.TextChoices):
        RESTART = "restart", _("The %(subject)s process died, and was started again.")
        LOCAL_COPY = "local", _("A host's copy of the %(subject)s build was damaged.")
        STORED_COPY = "stored", _("The stored copy of the %(subject)s build was damaged.")
        ENCODER = "encoder", _("The encoder could not be loaded, so Kindred went by words alone.")

    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=40)
    detail = models.TextField()
    host = models.CharField(max_length=255)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "builds_incident"
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_kind_display() % {"subject": self.subject}
