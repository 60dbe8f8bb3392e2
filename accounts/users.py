"""Users known only by the caller's id."""

from collections.abc import Collection

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.utils import timezone

from accounts.records import sql

_COLUMNS = ("ref", "password", "is_superuser", "is_staff", "is_active", "date_joined", "personalise")


def user_ids(refs: Collection[str]) -> dict[str, int]:
    return dict(sql.rows_in("SELECT ref, id FROM accounts_user WHERE ref IN ({})", refs))


def create_users(refs: Collection[str]) -> dict[str, int]:
    """Makes the users that do not exist yet, with no way to sign in, and returns the database id of each ref."""
    now = sql.moment(timezone.now())
    rows = [(ref, UNUSABLE_PASSWORD_PREFIX, False, False, True, now, True, "[]", "[]") for ref in sorted(refs)]
    sql.insert_new("accounts_user", (*_COLUMNS, "locations", "employment_types"), rows)
    return user_ids(refs)
