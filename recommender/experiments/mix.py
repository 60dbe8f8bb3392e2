"""How the `hybrid` model shares its places, learnt from what each part's recommendations led to."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.utils import timezone

from core.cache import ProcessCache
from recommender.builds.live import live
from recommender.engine.arrays import Floats
from recommender.engine.jobs.baselines.hybrid import PARTS
from recommender.experiments.figures import Funnel, funnels
from recommender.experiments.models import DailyFigure, RollupState

MEMORY = timedelta(days=60)
# A part's starting share weighs as much as this many applications.
PRIOR_APPLICATIONS = 30
# Every part keeps this share, so that it can still prove itself.
LEAST_SHARE = 0.1
_KEPT_SECONDS = 60
_STEPS = 50

Evidence = Mapping[tuple[str, str, int], Funnel]  # by part, the parts that shared its page, and place

_shares: ProcessCache[dict[str, float]] = ProcessCache()


def measured_shares() -> dict[str, float]:
    """Each part's share of the places; empty until a page that parts shared has led to an application."""
    return _shares.get(time.monotonic() // _KEPT_SECONDS, lambda _previous: RollupState.current().shares)


def measure_shares() -> dict[str, float]:
    recent = DailyFigure.objects.filter(day__gte=timezone.localdate() - MEMORY, kind="personal", model="hybrid")
    # A part that had a page to itself shows how keen its users are, not how good it is.
    shared = recent.filter(source__in=PARTS, source_mix__contains=" ")
    evidence = {
        key: funnel for key, funnel in funnels(shared, "source", "source_mix", "position").items() if funnel.shown
    }
    if not any(funnel.applications for funnel in evidence.values()):
        return {}
    return learn_shares(evidence, asdict(live("jobs").settings.hybrid))


def learn_shares(evidence: Evidence, starting: Mapping[str, float]) -> dict[str, float]:
    """Shares that add up to 1, in proportion to each part's application rate at the same place for the same users.

    A Poisson regression: a rate is the part's appeal × the keenness of users whom those parts cover × a curve
    over places. The curve is smooth because a part keeps the same places, which free values could not tell from it.
    """
    parts, source_mix, places = (np.array(column) for column in zip(*evidence, strict=True))
    shown, _, applications, _ = np.array(list(evidence.values()), float).T
    terms = np.column_stack(
        [parts[:, None] == np.array(PARTS), np.log(places), places / 10, source_mix[:, None] == np.unique(source_mix)]
    )
    prior = np.log([max(starting[part], LEAST_SHARE) for part in PARTS])
    prior -= prior.mean()
    offset = np.log(shown * applications.sum() / shown.sum()) + terms[:, : len(PARTS)] @ prior
    pull = np.where(np.arange(terms.shape[1]) < len(PARTS), PRIOR_APPLICATIONS, 0.1)
    appeal = np.exp(prior + _poisson(terms, applications, offset, pull)[: len(PARTS)])
    return dict(zip(PARTS, _floored(appeal / appeal.sum()).tolist(), strict=True))


def _poisson(terms: Floats, counts: Floats, offset: Floats, pull: Floats) -> Floats:
    """The weights (terms,) of a log-linear model, each pulled towards 0 that hard, by Newton's method."""
    weights = np.zeros(terms.shape[1])
    for _ in range(_STEPS):
        expected = np.exp(offset + terms @ weights)
        curvature = (terms.T * expected) @ terms + np.diag(pull)
        step = np.linalg.solve(curvature, terms.T @ (counts - expected) - pull * weights)
        weights += step / max(1.0, np.abs(step).max())
    return weights


def _floored(shares: Floats) -> Floats:
    for _ in PARTS:
        low = shares <= LEAST_SHARE
        shares = np.where(low, LEAST_SHARE, shares * (1 - LEAST_SHARE * low.sum()) / shares[~low].sum())
    return shares
