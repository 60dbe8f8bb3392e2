"""Which secret keys the database needs. Without the key that hashed it, an erased id would be let in unnoticed."""

from django.conf import settings
from django.core.management import CommandError
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from accounts.models import KeyFingerprint

HOW_TO_ADD_A_KEY = "Put that key in the home's `secret-key` file, in SECRET_KEY or in SECRET_KEY_FALLBACKS."


def fingerprints() -> list[str]:
    """Of this instance's keys, the present one first."""
    keys = settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS
    return [salted_hmac("accounts.secret_keys", "", key, algorithm="sha256").hexdigest() for key in keys]


def missing() -> QuerySet[KeyFingerprint]:
    """The keys that hashed erased ids, and that this instance does not have."""
    return KeyFingerprint.objects.filter(hashed_ids=True).exclude(pk__in=fingerprints())


def require_secret_key() -> None:
    """For a command that lets records in."""
    if missing().exists():
        raise CommandError(
            "Users were erased from this database under another secret key, without "
            f"which their ids cannot be kept out. {HOW_TO_ADD_A_KEY} "
            "If it is lost, run `forgetkeys`."
        )
    note_present_key()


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
