"""What people search for, on the dashboard and the Results page."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from recommender.admin.figures import Cell, Table, count, percent
from recommender.experiments.queries import MAX_QUERIES, PERIOD, QueryFigures, with_texts


def query_report(request: HttpRequest, summary: dict[str, Any], limit: int = MAX_QUERIES) -> dict[str, Any]:
    """For `admin/experiments/queries.html`, from what `measure_queries` gave."""
    if not (searches := summary.get("searches")):
        return {"days": PERIOD.days}
    may_add = request.user.has_perm("builds.add_synonymgroup")
    commonest = with_texts(summary["commonest"][:limit])
    unanswered = with_texts(summary["unanswered"][:limit])
    return {
        "days": PERIOD.days,
        "totals": {
            _("Searches"): count(searches),
            _("Found nothing"): percent(summary["empty"] / searches),
            _("Application rate"): percent(summary["applications"] / searches, 1),
        },
        "commonest": Table(
            [_("Query"), _("Searches"), _("Jobs viewed"), _("Application rate")],
            [_common_row(*query) for query in commonest],
        ),
        "unanswered": Table(
            [_("Query"), _("Searches"), *([_("Remedy")] if may_add else [])],
            [_unanswered_row(text, figures, may_add) for text, figures in unanswered],
        ),
    }


def _common_row(text: str, figures: QueryFigures) -> list[Cell]:
    rate = percent(figures.applications / figures.searches, 1)
    return [
        Cell(text, _("jobs found: %s") % count(figures.total)),
        Cell(count(figures.searches)),
        Cell(count(figures.views)),
        Cell(rate, _("applied: %s") % count(figures.applications)),
    ]


def _unanswered_row(text: str, figures: QueryFigures, may_add: bool) -> list[Cell]:
    address = f"{reverse('admin:builds_synonymgroup_add')}?{urlencode({'phrases': text})}"
    remedy = [Cell(_("Add a synonym"), url=address)] if may_add else []
    return [Cell(text), Cell(count(figures.empty_run)), *remedy]
