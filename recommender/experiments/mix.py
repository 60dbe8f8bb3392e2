"""How the `hybrid` model shares its places, learnt from what each part's recommendations led to."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.db.models import Sum
from django.utils import timezone

from accounts.records.held import Held
from recommender.engine.arrays import Floats
from recommender.engine.jobs.hybrid import PARTS, HybridConfig
from recommender.experiments.models import DailyFigure

MEMORY = timedelta(days=60)
# A part's starting share weighs as much as this many expected applications.
PRIOR_APPLICATIONS = 30
# Every part keeps at least this share, so that it can still prove itself.
LEAST_SHARE = 0.1
_KEPT_SECONDS = 300
_ROUNDS = 200

_shares: Held[dict[str, float]] = Held()


def measured_shares() -> dict[str, float]:
    """Each part's share of the places; empty until a part's recommendation has led to an application."""
    return _shares.get(time.monotonic() // _KEPT_SECONDS, lambda _previous: _measure(asdict(HybridConfig())))


def _measure(starting: Mapping[str, float]) -> dict[str, float]:
    figures = DailyFigure.objects.filter(
        day__gte=timezone.localdate() - MEMORY, kind="personal", model="hybrid", source__in=PARTS
    )
    rows = list(figures.values_list("source", "place").annotate(Sum("shown"), Sum("applications")))
    if not any(row[3] for row in rows):
        return {}
    counts = np.zeros((2, len(PARTS), max(row[1] for row in rows)))
    for source, place, *sums in rows:
        counts[:, PARTS.index(source), place - 1] = sums
    shares = learn_shares(counts[0], counts[1], np.array([starting[part] for part in PARTS]))
    return dict(zip(PARTS, shares.tolist(), strict=True))


def learn_shares(shown: Floats, applications: Floats, starting: Floats) -> Floats:
    """Shares (parts,) that add up to 1, from counts (parts, places) and the shares before any evidence.

    A recommendation's rate is taken as its part's appeal times its place's attention, and both are fitted in turn.
    """
    prior = appeal = starting / starting.mean()
    for _ in range(_ROUNDS):
        attention = applications.sum(axis=0) / np.maximum(appeal @ shown, 1e-9)
        appeal = (applications.sum(axis=1) + PRIOR_APPLICATIONS * prior) / (shown @ attention + PRIOR_APPLICATIONS)
    shares = np.maximum(appeal / appeal.sum(), LEAST_SHARE)
    return shares / shares.sum()
