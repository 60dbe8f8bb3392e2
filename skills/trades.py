"""The skill that a job title names: Nursing for "Staff Nurse"."""

from collections.abc import Iterable

from skills.resumes.titles import trade_names
from skills.vocabulary import Vocabulary


def with_trades(counts: dict[int, int], titles: Iterable[str], vocab: Vocabulary) -> dict[int, int]:
    """Mentions by skill id, with one for each title's skill that has none under any name."""
    counts = dict(counts)
    for title in titles:
        trade = next(filter(None, map(vocab.find, trade_names(title))), None)
        if trade and vocab.canonical(trade.id) not in map(vocab.canonical, counts):
            counts[trade.id] = 1
    return counts
