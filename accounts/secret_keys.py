"""Which secret keys the database needs. Without the key that hashed it, an erased id would be let in unnoticed."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from accounts.models import KeyFingerprint


def fingerprints() -> list[str]:
    """Of this instance's keys, the present one first."""
    keys = settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS
    return [salted_hmac("accounts.secret_keys", "", key, algorithm="sha256").hexdigest() for key in keys]


def missing() -> QuerySet[KeyFingerprint]:
    """The keys that hashed erased ids, and that this instance does not have."""
    return KeyFingerprint.objects.filter(hashed_ids=True).exclude(pk__in=fingerprints())


def note_present_key() -> None:
    """Lets `restore` check a copy of this database. An earlier key that hashed no id is forgotten."""
    present = fingerprints()[0]
    KeyFingerprint.objects.get_or_create(pk=present)
    if earlier := KeyFingerprint.objects.filter(hashed_ids=False).exclude(pk=present):
        earlier.delete()


def note_erasure() -> None:
    present = fingerprints()[0]
    if not KeyFingerprint.objects.filter(pk=present, hashed_ids=True).exists():
        KeyFingerprint.objects.update_or_create(pk=present, defaults={"hashed_ids": True})
