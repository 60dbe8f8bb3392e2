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
from recommender.admin.figures import NOTHING, Cell, Table, chart, count, line, percent, share_cell
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Evaluation, Recommender
from recommender.experiments.figures import funnels, total
from recommender.experiments.models import DailyFigure, Experiment, RollupState
from recommender.experiments.onboarding import onboarding_since
from recommender.experiments.report import Report
from skills.models import UserSkill

_ONBOARDING_BOUNDS = (30, 60, 120, 300)  # seconds


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """Unfold's `DASHBOARD_CALLBACK`. A member of staff gets the parts that they have permission to view."""
    may, has_jobs = request.user.has_perm, "jobs" in enabled_recommenders()
    context |= {"title": _("Dashboard"), "alerts": alerts_for(request), "period": results.USUAL_PERIOD}
    if has_jobs and may("experiments.view_dailyfigure"):
        context["results"] = _results()
        if "pages" in settings.KINDRED_FEATURES:
            context["onboarding"] = _onboarding()
    if has_jobs and may("experiments.view_experiment"):
        context["reports"] = [Report.of(experiment) for experiment in Experiment.objects.running()]
    if may("builds.view_build"):
        context["recommenders"] = _recommenders()
    return context


def _results() -> dict[str, Any]:
    days, ledger = results.last_days(results.USUAL_PERIOD), RollupState.current()
    figures = DailyFigure.objects.filter(day__gte=days[0])
    whole = total(funnels(figures, "kind").values())
    names = _("Recommendations shown"), _("Viewed"), _("Applied for"), _("Hired")
    return {
        "counted_at": ledger.counted_at,
        "totals": dict(zip(names, map(count, whole), strict=True)),
        "by_model": results.by_model(figures),
        "charts": results.daily_charts(figures, days),
        "coverage": _coverage(ledger.coverage),
    }


def _coverage(coverage: dict[str, Any]) -> Table:
    reaches = {_("All lists"): coverage, **coverage["models"]} if coverage else {}
    rows = [[Cell(name), share_cell(*reach["users"]), share_cell(*reach["jobs"])] for name, reach in reaches.items()]
    return Table([_("Model"), _("Users"), _("Open jobs")], rows)


def _onboarding() -> dict[str, Any]:
    seconds, skills = onboarding_since(timezone.now() - timedelta(days=results.USUAL_PERIOD))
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
    built = [Cell(_("None yet")), Cell(NOTHING)]
    if (build := site.live) and build.finished_at:
        took = (build.finished_at - build.started_at).total_seconds()
        built = [Cell(naturaltime(build.finished_at), _("build %d") % build.pk), Cell(_duration(took))]
    return [Cell(str(site), model), *built, *_offline(site.name, model)]


def _offline(name: str, model: str) -> list[Cell]:
    evaluation = Evaluation.objects.filter(recommender=name, variant="").order_by("pk").last()
    scores = {key: score for key, score in evaluation.scores.items() if score["users"]} if evaluation else {}
    means = {key: score["ndcg"]["mean"] for key, score in scores.items()}
    if evaluation is None or model not in means:
        return [Cell(NOTHING, _("too little data") if evaluation else ""), Cell(NOTHING)]
    others = " · ".join(f"{key}\N{NO-BREAK SPACE}{mean:.3f}" for key, mean in means.items() if key != model)
    return [Cell(f"{means[model]:.3f}", naturaltime(evaluation.at)), Cell("", others)]
