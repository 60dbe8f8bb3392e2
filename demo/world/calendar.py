"""The world's times, which are seconds since the epoch until a record is written."""

import numpy as np
from numpy.typing import ArrayLike

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR
HISTORY = 42 * DAY  # how far back the events go


def timestamps(times: ArrayLike) -> list[str]:
    """Each time in ISO 8601, to the millisecond, in UTC."""
    moments = (np.asarray(times) * 1000).astype("datetime64[ms]")
    return np.datetime_as_string(moments, timezone="UTC").tolist()
