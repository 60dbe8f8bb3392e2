"""The admin for jobs and events."""

from jobs.admin import events, jobs

__all__ = ["events", "jobs"]
