"""The admin's dashboard and schedules."""

from ops.admin import schedules  # noqa: F401
