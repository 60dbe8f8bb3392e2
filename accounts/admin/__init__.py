"""The admin for users, groups and API keys."""

from accounts.admin import keys, users

__all__ = ["keys", "users"]
