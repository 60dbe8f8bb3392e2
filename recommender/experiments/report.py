"""An experiment's latest readings, and what they mean in plain words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from recommender.experiments import statistics
from recommender.experiments.figures import Funnel, funnels
from recommender.experiments.models import Arm, DailyFigure, Experiment, Reading
from recommender.experiments.statistics import Lift, SampleRatio


class ArmResult(NamedTuple):
    arm: Arm
    users: int
    applications: int
    lift: Lift
    funnel: Funnel  # of its personal lists


@dataclass(frozen=True)
class Report:
    experiment: Experiment
    results: list[ArmResult]  # the control first

    @classmethod
    def of(cls, experiment: Experiment) -> "Report":
        arms = list(experiment.arms.all())
        latest = {r.arm_id: r for r in Reading.objects.filter(arm__in=arms).order_by("day")}
        figures = DailyFigure.objects.filter(arm_id__in=[arm.pk for arm in arms], kind="personal")
        by_arm = funnels(figures, "arm_id")
        results = []
        for arm in arms:
            reading = latest.get(arm.pk) or Reading(users=0, applications=0, lift=[])
            lift, funnel = Lift(*reading.lift), by_arm.get((arm.pk,), Funnel())
            results.append(ArmResult(arm, reading.users, reading.applications, lift, funnel))
        return cls(experiment, results)

    @cached_property
    def sample_ratio(self) -> SampleRatio:
        """Among the arms that were last read together: a stopped arm takes no more users."""
        last_read = None, self.experiment.read_at
        results = [each for each in self.results if each.arm.stopped_at in last_read]
        weights = [each.arm.weight for each in results]
        return statistics.check_sample_ratio([each.users for each in results], weights)

    @property
    def challengers(self) -> list[ArmResult]:
        return [result for result in self.results[1:] if result.arm.weight]

    @cached_property
    def winner(self) -> ArmResult | None:
        index = statistics.winner([result.lift for result in self.challengers])
        if index is None or self.sample_ratio != SampleRatio.OK:
            return None
        return self.challengers[index - 1] if index else self.results[0]

    @property
    def headline(self) -> str:
        if self.sample_ratio == SampleRatio.NO_DATA:
            return _("No data: no user has been assigned yet.")
        if self.sample_ratio == SampleRatio.MISMATCH:
            return _("Sample-ratio alarm: the arms' sizes do not fit their weights, so the figures cannot be trusted.")
        if self.winner:
            return _("“%(arm)s” wins.") % {"arm": self.winner.arm}
        if self.experiment.status == Experiment.Status.ENDED:
            return _("It ended with no winner.")
        return _("No winner yet.")

    @property
    def findings(self) -> list[str]:
        """A sentence for each arm against the control."""
        if self.sample_ratio != SampleRatio.OK:
            return []
        findings = [_finding(result, self.results[0].arm) for result in self.challengers]
        if sum(result.lift.better for result in self.challengers) > 1:
            findings.append(_("The winner has the surest gain. It has not been shown to beat the other arms ahead."))
        return findings


def _finding(result: ArmResult, control: Arm) -> str:
    lift = result.lift
    if lift.better and lift.high is None:
        text = _("“%(arm)s” brings at least %(low)s more applications per user than “%(control)s”.")
    elif lift.better:
        text = _("“%(arm)s” brings between %(low)s and %(high)s more applications per user than “%(control)s”.")
    elif lift.worse:
        text = _(
            "“%(arm)s” was stopped: it brought between %(high)s and %(low)s fewer applications per user "
            "than “%(control)s”."
        )
    elif lift.high is None:
        text = _("There are too few applications to compare “%(arm)s” with “%(control)s”.")
    else:
        text = _(
            "“%(arm)s” cannot be told from “%(control)s”: it may bring anything from %(low)s fewer "
            "to %(high)s more applications per user."
        )
    limits = {"low": f"{abs(lift.low):.1%}", "high": f"{abs(lift.high or 0):.1%}"}
    return text % {"arm": result.arm, "control": control, **limits}
