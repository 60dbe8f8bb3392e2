"""The admin's front page. It reads roll-ups and indexes only, so it does not slow as events pile up."""

from datetime import timedelta
from statistics import median
from typing import Any

import numpy as np
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from ops.admin.alerts import alerts_for
from recommender.admin import results
from recommender.admin.figures import NO_VALUE, Cell, Table, chart, count, line, percent, share_cell
from recommender.admin.queries import query_report
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Evaluation, Recommender
from recommender.experiments.figures import total
from recommender.experiments.models import DailyFigure, Experiment, RollupState
from recommender.experiments.onboarding import onboarding_since
from recommender.experiments.report import Report
from skills.models import UserSkill

_ONBOARDING_BOUNDS = (30, 60, 120, 300)  # seconds
_QUERIES_SHOWN = 10


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """Unfold's `DASHBOARD_CALLBACK`. A member of staff gets the parts that they have permission to view."""
    may, has_jobs = request.user.has_perm, "jobs" in enabled_recommenders()
    context |= {"title": _("Dashboard"), "alerts": alerts_for(request), "period": results.DEFAULT_PERIOD}
    if has_jobs and may("experiments.view_dailyfigure"):
        state = RollupState.current()
        context["results"] = _results(state)
        context["queries"] = query_report(request, state.queries, _QUERIES_SHOWN)
        if "pages" in settings.KINDRED_FEATURES:
            context["onboarding"] = _onboarding()
    if has_jobs and may("experiments.view_experiment"):
        context["reports"] = [Report.of(experiment) for experiment in Experiment.objects.running()]
    if may("builds.view_build"):
        context["recommenders"] = _recommenders()
        context["is_encoder_off"] = not settings.KINDRED_ENCODER
    return context


def _results(state: RollupState) -> dict[str, Any]:
    days = results.last_days(results.DEFAULT_PERIOD)
    figures = DailyFigure.objects.of_lists().filter(day__gte=days[0])
    names = _("Recommendations shown"), _("Viewed"), _("Applied for"), _("Hired")
    return {
        "counted_at": state.counted_at,
        "totals": dict(zip(names, map(count, total(figures)), strict=True)),
        "by_model": results.by_model(figures),
        "charts": results.daily_charts(figures, days),
        "coverage": _coverage(state.coverage),
    }


def _coverage(coverage: dict[str, Any]) -> Table:
    by_model = {_("All lists"): coverage, **coverage["models"]} if coverage else {}
    rows = [
        [Cell(name), share_cell(*covered["users"]), share_cell(*covered["jobs"])] for name, covered in by_model.items()
    ]
    return Table([_("Model"), _("Users"), _("Open jobs")], rows)


def _onboarding() -> dict[str, Any]:
    seconds, skills = onboarding_since(timezone.now() - timedelta(days=results.DEFAULT_PERIOD))
    if not seconds:
        return {"totals": None}
    labels = [_("< 30 s"), _("< 1 min"), _("< 2 min"), _("< 5 min"), _("longer")]
    people = np.bincount(np.digitize(seconds, _ONBOARDING_BOUNDS), minlength=len(labels)).tolist()
    tapped = skills[UserSkill.Source.SUGGESTION] / skills.total() if skills else None
    return {
        "totals": {
            _("People measured"): count(len(seconds)),
            _("Median time"): _duration(median(seconds)),
            _("Skills added by a tap"): percent(tapped),
        },
        "chart": chart(_("People, by the time they took"), "bar", labels, [line(_("People"), people, 0)]),
    }


def _duration(seconds: float) -> str:
    if seconds < 60:
        return _("%s s") % (count(round(seconds)) if seconds >= 1 else "< 1")
    return _("%(minutes)d min %(seconds)d s") % {"minutes": seconds // 60, "seconds": seconds % 60}


def _recommenders() -> Table:
    sites = Recommender.objects.select_related("live").in_bulk()
    headers = [_("Recommender"), _("Live build"), _("Took"), _("Offline nDCG@10"), _("Other models")]
    return Table(headers, [_recommender(sites.get(name) or Recommender(name=name)) for name in enabled_recommenders()])


def _recommender(site: Recommender) -> list[Cell]:
    model = site.serving_model
    built = [Cell(_("None yet")), Cell(NO_VALUE)]
    if (build := site.live) and build.finished_at:
        age = Cell(naturaltime(build.finished_at), _("build %d") % build.pk)
        built = [age, Cell(_duration(build.seconds))]
    return [Cell(str(site), model), *built, *_offline(site.latest_evaluation(), model)]


def _offline(evaluation: Evaluation | None, model: str) -> list[Cell]:
    scores = evaluation.scores if evaluation else {}
    means = {key: each["ndcg"]["mean"] for key, each in scores.items() if each["users"]}
    if evaluation is None or model not in means:
        return [Cell(NO_VALUE, _("too little data") if evaluation else ""), Cell(NO_VALUE)]
    others = " · ".join(f"{key}\N{NO-BREAK SPACE}{mean:.3f}" for key, mean in means.items() if key != model)
    return [Cell(f"{means[model]:.3f}", naturaltime(evaluation.at)), Cell("", others)]
