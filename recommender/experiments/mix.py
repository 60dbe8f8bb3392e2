"""The `hybrid` model's shares of a list, learnt from its sources' application rates."""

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

LOOKBACK = timedelta(days=60)
# A source's starting share weighs as much as this many applications.
PRIOR_APPLICATIONS = 30
# Every source keeps this share, for exploration.
MIN_SHARE = 0.1
_CACHE_SECONDS = 60
_NEWTON_STEPS = 50

Observations = Mapping[tuple[str, str, int], Funnel]  # by source, source mix and position

_shares: ProcessCache[dict[str, float]] = ProcessCache()


def measured_shares() -> dict[str, float]:
    """Each source's share; empty until a mixed page has led to an application."""
    period = time.monotonic() // _CACHE_SECONDS
    return _shares.get(period, lambda _previous: RollupState.current().shares)


def measure_shares() -> dict[str, float]:
    recent = DailyFigure.objects.filter(day__gte=timezone.localdate() - LOOKBACK, kind="personal")
    # A source with a page to itself shows how keen its users are, not how good it is.
    mixed = recent.filter(model="hybrid", source__in=PARTS, source_mix__contains=" ")
    sums = funnels(mixed, "source", "source_mix", "position")
    observations = {key: funnel for key, funnel in sums.items() if funnel.shown}
    if not any(funnel.applications for funnel in observations.values()):
        return {}
    return learn_shares(observations, asdict(live("jobs").settings.hybrid))


def learn_shares(observations: Observations, starting: Mapping[str, float]) -> dict[str, float]:
    """Shares that add up to 1, in proportion to each source's debiased application rate.

    Poisson regression: rate = source effect × source mix effect × position bias. The
    bias is a smooth curve, since a source keeps the same positions, and a free value
    for each position could not be told from the source's effect.
    """
    sources, mixes, positions = map(np.array, zip(*observations, strict=True))
    shown, _, applications, _ = np.array(list(observations.values()), float).T
    is_source = sources[:, None] == np.array(PARTS)
    is_mix = mixes[:, None] == np.unique(mixes)
    design = np.column_stack([is_source, np.log(positions), positions / 10, is_mix])
    prior = np.log([max(starting[part], MIN_SHARE) for part in PARTS])
    prior -= prior.mean()
    expected = shown * applications.sum() / shown.sum()
    offset = np.log(expected) + design[:, : len(PARTS)] @ prior
    l2 = np.full(design.shape[1], 0.1)
    l2[: len(PARTS)] = PRIOR_APPLICATIONS
    weights = _poisson_regression(design, applications, offset, l2)
    effects = np.exp(prior + weights[: len(PARTS)])
    return dict(zip(PARTS, _floored(effects / effects.sum()).tolist(), strict=True))


def _poisson_regression(design: Floats, counts: Floats, offset: Floats, l2: Floats) -> Floats:
    """Weights (terms,) for a design matrix (rows, terms), by damped Newton's method."""
    weights = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        expected = np.exp(offset + design @ weights)
        gradient = design.T @ (counts - expected) - l2 * weights
        hessian = (design.T * expected) @ design + np.diag(l2)
        step = np.linalg.solve(hessian, gradient)
        weights += step / max(1.0, np.abs(step).max())
    return weights


def _floored(shares: Floats) -> Floats:
    for _ in PARTS:
        low = shares <= MIN_SHARE
        rescaled = shares * (1 - MIN_SHARE * low.sum()) / shares[~low].sum()
        shares = np.where(low, MIN_SHARE, rescaled)
    return shares
