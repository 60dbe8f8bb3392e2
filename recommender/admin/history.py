"""Past builds, evaluations and changes of settings."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from core.admin.lists import ReadOnlyAdmin
from recommender.admin.arm_forms import setting_lines
from recommender.admin.recommenders import scores_table
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Build, Evaluation, SettingsChange


class _HistoryAdmin(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(recommender__in=enabled_recommenders())

    @display(description=_("Changed settings"))
    def changed(self, row: Any) -> str:
        return "; ".join(setting_lines(row.overrides)) or str(_("None"))


@admin.register(Build)
class BuildAdmin(_HistoryAdmin):
    list_display = ("__str__", "status", "started_at", "took", "variant", "error")
    list_filter = ("status",)
    search_fields = ("recommender", "variant", "error")
    fields = ("recommender", "status", "error", "started_at", "took", "variant", "changed", "summary")

    @display(description=_("Took"))
    def took(self, build: Build) -> str:
        return f"{build.seconds:.1f} s" if build.finished_at else ""


@admin.register(Evaluation)
class EvaluationAdmin(_HistoryAdmin):
    list_display = ("__str__", "at", "variant", "changed")
    search_fields = ("recommender", "variant")
    fields = ("recommender", "at", "variant", "changed", "table")

    class Media:
        css = {"all": ["recommender/figures.css"]}

    @display(description=_("Scores"))
    def table(self, evaluation: Evaluation) -> str:
        return render_to_string("admin/builds/scores.html", {"table": scores_table(evaluation)})


@admin.register(SettingsChange)
class SettingsChangeAdmin(_HistoryAdmin):
    list_display = fields = ("at", "recommender", "by", "default_model", "changed", "note")
    list_select_related = ("by",)
    search_fields = ("recommender", "note", "by__email")
