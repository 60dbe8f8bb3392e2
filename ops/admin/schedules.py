"""Celery beat's schedules, in place of django-celery-beat's own pages."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django_celery_beat import admin as beat_admin
from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask, SolarSchedule

from core.admin.base import ModelAdmin
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Name

admin.site.unregister([ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask, SolarSchedule])


@admin.register(PeriodicTask)
class ScheduleAdmin(ModelAdmin):
    """When Kindred's own tasks run. Which task a schedule runs is not for an admin to change."""

    list_display = ("name", "scheduler", "enabled", "last_run_at")
    fields = ("name", "enabled", "interval", "crontab", "last_run_at")
    readonly_fields = ("name", "last_run_at")
    search_fields = ("name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        switched_off = [f'["{name}"]' for name in Name.values if name not in enabled_recommenders()]
        ours = super().get_queryset(request).exclude(task__startswith="celery.")
        return ours.exclude(args__in=switched_off).select_related("interval", "crontab")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(IntervalSchedule)
class IntervalAdmin(ModelAdmin):
    search_fields = ("period",)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deleting one would take its schedules with it."""
        return False


@admin.register(CrontabSchedule)
class CrontabAdmin(IntervalAdmin, beat_admin.CrontabScheduleAdmin):
    search_fields = ("hour",)
