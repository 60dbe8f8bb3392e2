"""How much is generated and measured at each size, and the shape of a result."""

from dataclasses import dataclass, field
from pathlib import Path

from demo.world import LARGE, Size


@dataclass(frozen=True)
class Scale:
    world: Size
    requests: int  # job lists; a 99th percentile needs many, and other rows take a fifth as many
    load_seconds: float  # how long several clients ask at once
    events: int  # in the file for `ingest events`
    jobs: int  # in the file for `ingest jobs`
    export_waves: int  # blocks of users that are timed, for each process of `export jobs`
    real_jobs: int = 0  # beside the generated ones
    postings: tuple[Path, ...] = ()  # the files that they come from


_FEW_GENERATED = Size(users=5_000, open_jobs=100, events=50_000, projects=120)  # for the floor to read
SCALES = {
    "tiny": Scale(Size(users=1_200, open_jobs=120, events=4_000, projects=120), 15, 0.1, 500, 30, 1),
    "medium": Scale(LARGE.scaled(0.1), 1_000, 2.0, 100_000, 5_000, 6),
    "large": Scale(LARGE, 1_000, 2.0, 100_000, 5_000, 6),
    "real": Scale(_FEW_GENERATED, 5_000, 2.0, 100_000, 5_000, 1, real_jobs=100_000),
}


@dataclass(frozen=True)
class Plan:
    """What a row's process is told."""

    scale: Scale
    folder: Path
    now: float  # the world's, in seconds since the epoch


@dataclass(frozen=True)
class Result:
    """Kindred's figure beside its baseline's. Lower is better in every unit."""

    name: str
    value: float
    unit: str
    baseline: float | None = None
    against: str = ""
    target: float | None = None  # the highest ratio to the baseline or, with no baseline, the highest value
    growth: float | None = None  # the target for large over medium
    details: dict[str, float] = field(default_factory=dict)

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline if self.baseline else None

    @property
    def met(self) -> bool | None:
        return None if self.target is None else (self.ratio or self.value) <= self.target
