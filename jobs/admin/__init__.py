"""The admin for jobs, places and events."""

from jobs.admin import events, jobs, places  # noqa: F401 (they register their pages)
