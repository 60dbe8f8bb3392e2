"""How near each candidate is to the user's own jobs, and to the places that they prefer."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.jobs.data import Nearby
from recommender.engine.jobs.features.matrix import FeatureMatrix, block
from recommender.engine.jobs.index.columns import Columns

# Closeness halves at these distances: across a town, and across a region.
_LOCAL_KM, _REGIONAL_KM = 15.0, 80.0


def _closeness(distances: Floats, half_km: float) -> Floats:
    """From 1 on the spot to 0 far away, or where a place is unknown."""
    return 1 / (1 + (distances / half_km) ** 2)


def to_history(columns: Columns, rows: Ints, history: Ints, weights: Floats) -> FeatureMatrix:
    """`history` holds the rows of the user's jobs, and `weights` what each counts."""
    located = columns.has_point[history]
    distances = columns.distances(rows, columns.points[history[located]])  # (history, candidates)
    local, regional = _closeness(distances, _LOCAL_KM), _closeness(distances, _REGIONAL_KM)
    shares = weights[located] / max(weights.sum(), 1)
    return block(
        "history.{}",
        nearest=local.max(axis=0, initial=0),
        nearest_region=regional.max(axis=0, initial=0),
        nearby=shares @ local,
        nearby_region=shares @ regional,
    )


def to_places(columns: Columns, rows: Ints, near: Nearby | None) -> FeatureMatrix:
    nearest = columns.distances(rows, near.points if near else ()).min(axis=0, initial=np.inf)
    return block("preferences.{}", nearby=_closeness(nearest, _LOCAL_KM))
