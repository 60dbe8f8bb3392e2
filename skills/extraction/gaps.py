"""What the gap between two words of a split text means for a name."""

import re
from collections.abc import Callable

_JOINS = re.compile(r" {0,2}|[-_\u2013]")
_MAX_MEMO_SIZE = 50_000
_MAX_MEMO_KEY = 40


class Memo(dict[str, str]):
    """A function's recent results. Unlike `lru_cache`, a hit is one dictionary look-up."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, key: str) -> str:
        value = self.function(key)
        if len(self) >= _MAX_MEMO_SIZE:
            self.clear()
        if len(key) <= _MAX_MEMO_KEY:
            self[key] = value
        return value


def _mark(gap: str) -> str:
    """A space if a name may run across the gap, otherwise the mark that divides."""
    if _JOINS.fullmatch(gap):
        return " "
    mark = gap.strip()[:1]
    return mark if mark and mark.isascii() and "\n" not in gap else "\n"


gap_mark = Memo(_mark).__getitem__


def continues_hangul(tokens: list[str], at: int) -> bool:
    """Whether a syllable is inside a Korean word, which starts only after a space."""
    is_joined = at > 1 and not tokens[at - 1]
    return is_joined and all("\uac00" <= tokens[i] <= "\ud7a3" for i in (at - 2, at))
