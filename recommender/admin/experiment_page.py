"""What an experiment's page shows: its arms, their offline scores, and the report once it has run."""

from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from recommender.admin import figures
from recommender.admin.arm_forms import setting_lines
from recommender.admin.figures import NO_VALUE, Cell, Chart, Table, count, percent
from recommender.experiments import lifecycle
from recommender.experiments.models import Arm, Experiment, Reading
from recommender.experiments.report import ArmResult, Report
from recommender.experiments.statistics import Lift

_MAX_WIDTH = 4  # times the latest interval


def page_context(experiment: Experiment) -> dict[str, Any]:
    report = Report.of(experiment)
    arms = [result.arm for result in report.results]
    is_draft = experiment.status == Experiment.Status.DRAFT
    is_unscored = is_draft and any(arm.scores is None for arm in arms)
    context = {
        "title": experiment.name,
        "experiment": experiment,
        "arms": _arms(arms),
        "failed_arms": [arm for arm in arms if arm.error],
        "waiting": is_unscored or experiment.status == Experiment.Status.STARTING,
    }
    if not experiment.started_at:
        return context
    return context | {
        "report": report,
        "results": _results(report),
        "rates": figures.funnel_table(_("Arm"), [(Cell(r.arm.name), r.funnel) for r in report.results]),
        "charts": [chart for result in report.challengers if (chart := _lift_chart(result.arm))],
    }


def _arms(arms: list[Arm]) -> Table:
    whole = sum(arm.weight for arm in arms) or 1
    rows = []
    for arm in arms:
        note = _("its own build") if lifecycle.needs_build(arm) else ""
        name = Cell(arm.name, _("control") if arm is arms[0] else note)
        model = Cell(arm.model, ", ".join(setting_lines(arm.overrides)))
        share = Cell(percent(arm.weight / whole))
        rows.append([name, model, share, *_offline(arm.scores)])
    return Table([_("Arm"), _("Model"), _("Share of users"), "nDCG@10", _("Recall@10"), _("Users covered")], rows)


def _offline(scores: dict[str, Any] | None) -> list[Cell]:
    if scores is None:
        return [Cell(NO_VALUE, _("being scored"))] * 3
    if not scores.get("users"):  # no scores at all if scoring failed, which the page says elsewhere
        return [Cell(NO_VALUE, _("too little data") if scores else "")] * 3
    metrics = scores["ndcg"], scores["recall"]
    cells = [Cell(f"{m['mean']:.3f}", f"{m['low']:.3f}–{m['high']:.3f}") for m in metrics]
    tested = _("of %s tested") % count(scores["users"])
    return [*cells, Cell(percent(scores["users_covered"]), tested)]


def _results(report: Report) -> Table:
    rows = []
    for result in report.results:
        users, applications = result.users, result.applications
        mean = number_format(round(applications / users, 3), 3) if users else NO_VALUE
        name = Cell(result.arm.name, _state(result, report))
        numbers = map(Cell, (count(users), count(applications), mean))
        rows.append([name, *numbers, _lift(result.lift)])
    return Table([_("Arm"), _("Users"), _("Applications"), _("Per user"), _("Against the control")], rows)


def _state(result: ArmResult, report: Report) -> str:
    if result.arm.promoted_at:
        return _("made the default")
    if result.arm.stopped_at:
        return _("stopped")
    return _("control") if result is report.results[0] else ""


def _lift(lift: Lift) -> Cell:
    if lift.estimate is None:
        return Cell(NO_VALUE)
    limits = {"low": f"{lift.low:+.1%}", "high": f"{lift.high or 0:+.1%}"}
    span = _("%(low)s or more") if lift.high is None else _("%(low)s to %(high)s")
    return Cell(f"{lift.estimate:+.1%}", span % limits)


def _lift_chart(arm: Arm) -> Chart | None:
    """The interval day by day, without the first days, whose width would flatten the rest."""
    lifts = {reading.day: Lift(*reading.lift) for reading in Reading.objects.filter(arm=arm).order_by("day")}
    widths = {day: lift.high - lift.low for day, lift in lifts.items() if lift.high is not None}
    days = [day for day, width in widths.items() if width <= _MAX_WIDTH * widths[max(widths)]]
    if len(days) < 2:
        return None
    estimate, low, high = ([100 * lifts[day][part] for day in days] for part in range(3))  # type: ignore[operator]
    band = {"borderWidth": 0, "pointRadius": 0, "backgroundColor": "#8b5cf633"}
    datasets = [
        figures.line(_("Estimate"), estimate, 0),
        figures.line(_("At least"), low, 0) | band,
        figures.line(_("At most"), high, 0) | band | {"fill": "-1"},
    ]
    title = _("“%s” against the control: applications per user (%%)") % arm
    return figures.chart(title, "line", figures.day_labels(days), datasets)
