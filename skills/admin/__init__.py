"""The admin for the vocabulary and for people's skills."""

from skills.admin import people, vocabulary

__all__ = ["people", "vocabulary"]
