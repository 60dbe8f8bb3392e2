"""Erasing a user, and remembering only that their id must stay out."""

import hashlib
import hmac
from collections.abc import Collection

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.dispatch import Signal

from accounts import secret_keys
from accounts.locks import Lock, lock_ids
from accounts.models import ErasedUser, User
from core.db.retries import atomically

# Sent with `user` under their lock, before the rows go, for what a cascade does not reach.
user_erasing = Signal()
# Sent with `ref`, an id that no user has. A receiver answers True if its records name that id all the same.
id_sought = Signal()


def _digest(ref: str, secret: str) -> str:
    return hmac.digest(f"erased user {secret}".encode(), ref.encode(), hashlib.sha256).hex()


def _by_digest(refs: Collection[str]) -> dict[str, str]:
    return {
        _digest(ref, secret): ref for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS) for ref in refs
    }


def erase_user(user: User) -> None:
    """Erasing someone who has just been erased does nothing."""
    atomically(lambda: _erase(user))


def _erase(user: User) -> None:
    if not lock_ids([user.pk], Lock.ERASE):
        return
    user_erasing.send(User, user=user)
    ErasedUser.objects.get_or_create(digest=_digest(user.ref, settings.SECRET_KEY))
    secret_keys.note_erasure()
    LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)).delete()
    User.objects.filter(pk=user.pk).delete()


def erase_if_named(ref: str) -> bool:
    """Erases someone whom only other records name, such as a project's author. False if none does."""
    named = any(answer for _, answer in id_sought.send(User, ref=ref))
    if named:
        atomically(lambda: _erase(User.objects.get_or_create(ref=ref)[0]))
    return named


def erased_among(refs: Collection[str]) -> set[str]:
    if not refs or not ErasedUser.objects.exists():
        return set()
    digests = _by_digest(refs)
    return {digests[digest] for digest in ErasedUser.objects.filter(pk__in=digests).values_list("pk", flat=True)}


def readmit(refs: Collection[str]) -> None:
    """Lets erased ids be used again."""
    if erased := erased_among(refs):
        ErasedUser.objects.filter(pk__in=_by_digest(erased)).delete()
