"""An experiment's latest readings, and what they mean in plain words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from recommender.experiments import statistics
from recommender.experiments.figures import Funnel, funnels
from recommender.experiments.models import Arm, DailyFigure, Experiment, Reading
from recommender.experiments.statistics import Lift, Split


class Standing(NamedTuple):
    arm: Arm
    users: int
    applications: int
    lift: Lift
    funnel: Funnel  # of its personal lists


@dataclass(frozen=True)
class Report:
    experiment: Experiment
    standings: list[Standing]  # the control first

    @classmethod
    def of(cls, experiment: Experiment) -> "Report":
        arms = list(experiment.arms.all())
        latest = {r.arm_id: r for r in Reading.objects.filter(arm__in=arms).order_by("day")}
        shown = funnels(DailyFigure.objects.filter(arm_id__in=[arm.pk for arm in arms], kind="personal"), "arm_id")
        readings = [latest.get(arm.pk) or Reading(users=0, applications=0, lift=[]) for arm in arms]
        standings = [
            Standing(arm, reading.users, reading.applications, Lift(*reading.lift), shown.get((arm.pk,), Funnel()))
            for arm, reading in zip(arms, readings, strict=True)
        ]
        return cls(experiment, standings)

    @cached_property
    def split(self) -> Split:
        """Among the arms that were last read together: a stopped arm takes no more users."""
        together = [s for s in self.standings if s.arm.stopped_at in (None, self.experiment.read_at)]
        return statistics.check_split([s.users for s in together], [s.arm.weight for s in together])

    @property
    def challengers(self) -> list[Standing]:
        return [standing for standing in self.standings[1:] if standing.arm.weight]

    @cached_property
    def winner(self) -> Standing | None:
        index = statistics.winner([standing.lift for standing in self.challengers])
        return None if index is None or self.split != Split.SOUND else [self.standings[0], *self.challengers][index]

    @property
    def headline(self) -> str:
        if self.split == Split.NO_DATA:
            return _("No data: no user has been assigned yet.")
        if self.split == Split.ALARM:
            return _("Sample-ratio alarm: the arms' sizes do not fit their weights, so the figures cannot be trusted.")
        if self.winner:
            return _("“%(arm)s” wins.") % {"arm": self.winner.arm}
        if self.experiment.status == Experiment.Status.ENDED:
            return _("It ended with no winner.")
        return _("No winner yet.")

    @property
    def findings(self) -> list[str]:
        """A sentence for each arm against the control."""
        if self.split != Split.SOUND:
            return []
        findings = [_finding(standing, self.standings[0].arm) for standing in self.challengers]
        if sum(standing.lift.better for standing in self.challengers) > 1:
            findings.append(_("The winner has the surest gain. It has not been shown to beat the other arms ahead."))
        return findings


def _finding(standing: Standing, control: Arm) -> str:
    lift = standing.lift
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
    return text % {"arm": standing.arm, "control": control, **limits}
