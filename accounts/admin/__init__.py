"""The admin for users, groups and API keys."""

from accounts.admin import keys, users  # noqa: F401
