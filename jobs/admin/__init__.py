"""The admin for jobs and events."""

from jobs.admin import events, jobs  # noqa: F401 (they register their pages)
