"""Users known only by the caller's id."""

from collections.abc import Collection

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.utils import timezone

from accounts.erasure import erased_among
from accounts.locks import Lock, LockedUser, lock_refs
from accounts.models import User
from core.db import sql

_COLUMNS = ("ref", "password", "is_superuser", "is_staff", "is_active", "date_joined", "personalise")


def create_users(refs: Collection[str], lock: Lock) -> dict[str, LockedUser]:
    """Makes and locks users who have no way to sign in. An erased id is left out.

    Call it for the ids that `lock_refs` did not find, in the same transaction.
    """
    new = set(refs) - erased_among(refs)
    now = sql.moment(timezone.now())
    rows = [(ref, UNUSABLE_PASSWORD_PREFIX, False, False, True, now, True, "[]", "[]") for ref in sorted(new)]
    sql.insert_new("accounts_user", (*_COLUMNS, "locations", "employment_types"), rows)
    # There was no row to lock, so others may have made and erased one since the first look.
    if just_erased := erased_among(new):
        User.objects.filter(ref__in=just_erased).delete()
    return lock_refs(new, lock)


def known_users(refs: Collection[str]) -> set[str]:
    """Those of the ids that a user has, or had until they were erased."""
    stored = User.objects.filter(ref__in=refs).values_list("ref", flat=True)
    return set(stored) | erased_among(refs)
