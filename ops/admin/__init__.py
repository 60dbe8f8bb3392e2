"""The admin's dashboard and schedules."""

from ops.admin import schedules

__all__ = ["schedules"]
