"""What an experiment's page shows: its arms, their offline scores, and the report once it has run."""

from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from recommender.admin import figures
from recommender.admin.arm_forms import setting_lines
from recommender.admin.figures import NOTHING, Cell, Chart, Table, count, percent
from recommender.experiments import lifecycle
from recommender.experiments.models import Arm, Experiment, Reading
from recommender.experiments.report import Report, Standing
from recommender.experiments.statistics import Lift

_WIDEST_DRAWN = 4  # times the latest interval


def page_context(experiment: Experiment) -> dict[str, Any]:
    report = Report.of(experiment)
    arms = [standing.arm for standing in report.standings]
    context = {
        "title": experiment.name,
        "experiment": experiment,
        "arms": _arms(arms),
        "faults": [arm for arm in arms if arm.error],
        "waiting": experiment.status == Experiment.Status.STARTING
        or (experiment.status == Experiment.Status.DRAFT and any(arm.scores is None for arm in arms)),
    }
    if not experiment.started_at:
        return context
    return context | {
        "report": report,
        "standings": _standings(report),
        "rates": figures.funnel_table(_("Arm"), [(Cell(s.arm.name), s.funnel) for s in report.standings]),
        "charts": [chart for standing in report.challengers if (chart := _course(standing.arm))],
    }


def _arms(arms: list[Arm]) -> Table:
    whole = sum(arm.weight for arm in arms) or 1
    rows = [
        [
            Cell(arm.name, _("control") if arm is arms[0] else _build_note(arm)),
            Cell(arm.model, ", ".join(setting_lines(arm.overrides))),
            Cell(percent(arm.weight / whole)),
            *_offline(arm.scores),
        ]
        for arm in arms
    ]
    return Table([_("Arm"), _("Model"), _("Share of users"), "nDCG@10", _("Recall@10"), _("Users covered")], rows)


def _build_note(arm: Arm) -> str:
    return _("its own build") if lifecycle.needs_build(arm) else ""


def _offline(scores: dict[str, Any] | None) -> list[Cell]:
    if scores is None:
        return [Cell(NOTHING, _("being scored"))] * 3
    if not scores.get("users"):  # no scores at all if scoring failed, which the page says elsewhere
        return [Cell(NOTHING, _("too little data") if scores else "")] * 3
    return [
        *(
            Cell(f"{score['mean']:.3f}", f"{score['low']:.3f}–{score['high']:.3f}")
            for score in (scores["ndcg"], scores["recall"])
        ),
        Cell(percent(scores["users_covered"]), _("of %s tested") % count(scores["users"])),
    ]


def _standings(report: Report) -> Table:
    rows = [
        [
            Cell(standing.arm.name, _state(standing, report)),
            Cell(count(standing.users)),
            Cell(count(standing.applications)),
            Cell(number_format(round(standing.applications / standing.users, 3), 3) if standing.users else NOTHING),
            _lift(standing.lift),
        ]
        for standing in report.standings
    ]
    return Table([_("Arm"), _("Users"), _("Applications"), _("Per user"), _("Against the control")], rows)


def _state(standing: Standing, report: Report) -> str:
    if standing.arm.promoted_at:
        return _("made the default")
    if standing.arm.stopped_at:
        return _("stopped")
    return _("control") if standing is report.standings[0] else ""


def _lift(lift: Lift) -> Cell:
    if lift.estimate is None:
        return Cell(NOTHING)
    limits = {"low": f"{lift.low:+.1%}", "high": f"{lift.high or 0:+.1%}"}
    span = _("%(low)s or more") if lift.high is None else _("%(low)s to %(high)s")
    return Cell(f"{lift.estimate:+.1%}", span % limits)


def _course(arm: Arm) -> Chart | None:
    """The interval day by day, without the first days, whose width would flatten the rest."""
    lifts = {reading.day: Lift(*reading.lift) for reading in Reading.objects.filter(arm=arm).order_by("day")}
    widths = {day: lift.high - lift.low for day, lift in lifts.items() if lift.high is not None}
    days = [day for day, width in widths.items() if width <= _WIDEST_DRAWN * widths[max(widths)]]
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
