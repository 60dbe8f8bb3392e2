"""The `hybrid` model: the published models that cover a user share one list."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

from recommender.engine.config import setting
from recommender.engine.jobs.query import Query, ScoredRow


@dataclass(frozen=True)
class HybridConfig:
    """Each part's share of the places until their application rates have been measured."""

    applications: float = setting(0.5, "The share of `applications` before any evidence.", low=0, high=1, refit=False)
    views: float = setting(0.3, "The share of `views` before any evidence.", low=0, high=1, refit=False)
    skills: float = setting(0.2, "The share of `skills` before any evidence.", low=0, high=1, refit=False)


PARTS = tuple(asdict(HybridConfig()))


def interleave(parts: Mapping[str, Iterator[ScoredRow]], query: Query, config: HybridConfig) -> Iterator[ScoredRow]:
    """Gives each place to the part furthest short of its share (Sainte-Laguë)."""
    shares = _shares(query.request.hybrid_shares, config)
    seats = dict.fromkeys(parts, 0)
    adverts = query.index.columns.adverts
    # A job that will be dropped or moved down must not use up its part's turn.
    used = set(query.history_adverts.tolist())
    placed = 0
    while seats:
        name = max(seats, key=lambda part: shares[part] / (2 * seats[part] + 1))
        job = next(parts[name], None)
        if job is None:
            del seats[name]
            continue
        if (advert := adverts.item(job.row)) not in used:
            used.add(advert)
            seats[name] += 1
            placed += 1
        # The parts' own scores are on different scales.
        yield job._replace(score=1 / max(1, placed))


def _shares(measured: Mapping[str, float], config: HybridConfig) -> dict[str, float]:
    rates = [measured[part] for part in PARTS if part in measured]
    if not any(rates):
        return asdict(config)
    return {part: measured.get(part, sum(rates) / len(rates)) for part in PARTS}
