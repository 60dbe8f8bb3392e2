"""Why a project is listed, in words. A reason tells of the two projects alone."""

from functools import lru_cache

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.records.text import fold_words
from projects.parts import part_name
from recommender.engine.projects.data import Document, Pick, Why

SPELLED_FROM = 300  # the characters of a description in which a word's own spelling is looked for
_JOINED_BY_THE_MODEL = {"flipflop": "flip-flop", "andgate": "AND gate", "orgate": "OR gate", "notgate": "NOT gate"}
_PLAIN = {
    Why.NAME: gettext_lazy("Has a similar name"),
    Why.SUBJECT: gettext_lazy("On a related subject"),
    Why.LOGIC: gettext_lazy("Has outputs that compute the same logic"),
    Why.CIRCUIT: gettext_lazy("Wired in a similar way"),
    Why.PARTS: gettext_lazy("Also a circuit, with little else in common"),
    Why.NAME_TOPICS: gettext_lazy("Its name is on similar topics"),
    Why.TOPICS: gettext_lazy("On similar topics"),
    Why.POPULAR_IN_TOPICS: gettext_lazy("Popular among projects on similar topics"),
}


class Reasons:
    def __init__(self, asked: Document) -> None:
        written = f"{asked.name} {asked.titles} {asked.tags} {asked.description[:SPELLED_FROM]}".split()
        trimmed = (word.strip(".,;:!?()[]\"'") for word in reversed(written))
        self._spellings = _JOINED_BY_THE_MODEL | {
            word.casefold() if word.isascii() else fold_words(word): word for word in trimmed
        }

    def of(self, pick: Pick) -> str:
        spelled = tuple(self._spellings.get(one, one) for one in pick.shared) if pick.why == Why.WORDS else pick.shared
        return _reason(pick.why, spelled, pick.same_author)


@lru_cache(maxsize=5_000)  # translating is slow, neighbours share their reasons, and a site has one language
def _reason(why: Why, shared: tuple[str, ...], same_author: bool) -> str:
    ground = _ground(why, shared)
    return _("%(reason)s, by the same author") % {"reason": ground} if same_author else ground


def _ground(why: Why, shared: tuple[str, ...]) -> str:
    if why == Why.WORDS:
        return _("Also mentions %(words)s") % {"words": get_text_list([f"“{word}”" for word in shared], _("and"))}
    if shared:
        wording = _("Wired in a similar way (%(parts)s)") if why == Why.CIRCUIT else _("Shares parts (%(parts)s)")
        return wording % {"parts": ", ".join(map(part_name, shared))}
    return str(_PLAIN[why])


def filler_reason(popularity: int) -> str:
    return _("Popular on this site") if popularity else _("Recently added")
