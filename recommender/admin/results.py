"""The Results page: what job lists led to, by model, arm and day."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from core.admin.base import ModelAdmin
from recommender.admin.figures import Cell, Chart, Table, funnel_table, lines, percent
from recommender.admin.queries import query_report
from recommender.experiments.attribution import WINDOW
from recommender.experiments.figures import Funnel, funnels
from recommender.experiments.models import Arm, DailyFigure, RollupState

PERIODS = (7, 30, 90, 365)
DEFAULT_PERIOD = 30


def last_days(number: int) -> list[date]:
    """Oldest first, ending today."""
    today = timezone.localdate()
    return [today - timedelta(days=back) for back in reversed(range(number))]


def by_model(figures: QuerySet[DailyFigure]) -> Table:
    kinds = {"personal": _("for users"), "similar": _("for a job"), "visitor": _("for visitors")}
    rows = [(Cell(model, kinds[kind]), funnel) for (kind, model), funnel in funnels(figures, "kind", "model").items()]
    return funnel_table(_("Model"), rows)


def daily_charts(figures: QuerySet[DailyFigure], days: Sequence[date]) -> list[Chart]:
    """Of users' own lists, with a line for each model."""
    daily = funnels(figures.filter(kind="personal"), "model", "day")
    models = {model: [daily.get((model, day), Funnel()) for day in days] for model, _day in daily}
    shown = {model: [each.shown for each in series] for model, series in models.items()}
    charts = [lines(_("Recommendations shown"), days, shown)]
    for stage, title in enumerate([_("Click-through rate (%)"), _("Application rate (%)")]):
        percentages = {}
        for model, series in models.items():
            rates = (funnel.rates[stage] for funnel in series)
            percentages[model] = [rate and 100 * rate for rate in rates]
        charts.append(lines(title, days, percentages))
    return charts if models else []


def _by_arm(figures: QuerySet[DailyFigure]) -> Table:
    sums = funnels(figures.filter(kind="personal", arm_id__gt=0), "arm_id")
    arms = Arm.objects.filter(pk__in=[key[0] for key in sums]).select_related("experiment")
    return funnel_table(_("Arm"), [(Cell(arm.name, arm.experiment.name), sums[arm.pk,]) for arm in arms])


def _by_source(figures: QuerySet[DailyFigure], shares: dict[str, float]) -> Table:
    sums = funnels(figures.filter(kind="personal", model="hybrid"), "source")
    notes = {part: _("now gets %s of the places") % percent(share) for part, share in shares.items()}
    return funnel_table(_("Part"), [(Cell(part, notes.get(part, "")), funnel) for (part,), funnel in sums.items()])


def _by_day(figures: QuerySet[DailyFigure]) -> Table:
    sums = funnels(figures.filter(kind="personal"), "day")
    return funnel_table(_("Day"), [(Cell(date_format(day)), funnel) for (day,), funnel in reversed(sums.items())])


def _by_match(figures: QuerySet[DailyFigure]) -> Table:
    names = {"exact": _("Exact"), "related": _("Related")}
    sums = funnels(figures.filter(kind="search"), "source")
    return funnel_table(_("Match"), [(Cell(names[match]), funnel) for (match,), funnel in sums.items()])


@admin.register(DailyFigure)
class ResultsAdmin(ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name="experiments_dailyfigure_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        period = next((days for days in PERIODS if str(days) == request.GET.get("days")), DEFAULT_PERIOD)
        days, state = last_days(period), RollupState.current()
        with_searches = DailyFigure.objects.filter(day__gte=days[0])
        figures = with_searches.of_lists()
        context = {
            "title": _("Results"),
            "periods": PERIODS,
            "period": period,
            "window": WINDOW.days,
            "counted_at": state.counted_at,
            "by_model": by_model(figures),
            "charts": daily_charts(figures, days),
            "tables": {
                _("By arm"): _by_arm(figures),
                _("By part of the hybrid model"): _by_source(figures, state.shares),
                _("By day, for users"): _by_day(figures),
                _("Search results"): _by_match(with_searches),
            },
            "queries": query_report(request, state.queries),
        }
        return self.render_page(request, "admin/experiments/results.html", context)
