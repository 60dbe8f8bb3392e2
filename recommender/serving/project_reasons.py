"""Why a project is listed, in words. A reason tells of the two projects alone."""

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.records.text import fold_words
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
        reason = self._ground(pick)
        return _("%(reason)s, by the same author") % {"reason": reason} if pick.same_author else reason

    def _ground(self, pick: Pick) -> str:
        if pick.why == Why.WORDS:
            quoted = [f"“{self._spellings.get(word, word)}”" for word in pick.shared]
            return _("Also mentions %(words)s") % {"words": get_text_list(quoted, _("and"))}
        if pick.shared:
            wording = (
                _("Wired in a similar way (%(parts)s)") if pick.why == Why.CIRCUIT else _("Shares parts (%(parts)s)")
            )
            return wording % {"parts": ", ".join(map(part_name, pick.shared))}
        return str(_PLAIN[pick.why])


def filler_reason(popularity: int) -> str:
    return _("Popular on this site") if popularity else _("Recently added")
