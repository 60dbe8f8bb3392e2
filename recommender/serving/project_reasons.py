"""Reason a project is listed, in words. A reason tells of the two projects alone."""

from functools import lru_cache

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from projects.parts import part_name
from recommender.engine.projects.data import Document, Reason, ScoredProject
from text.normalise import fold_words

SPELLING_CHARACTERS = 300  # of a description, searched for a word's own spelling
_JOINED_WORDS = {"flipflop": "flip-flop", "andgate": "AND gate", "orgate": "OR gate", "notgate": "NOT gate"}
_SENTENCES = {
    Reason.NAME: gettext_lazy("Has a similar name"),
    Reason.SUBJECT: gettext_lazy("On a related subject"),
    Reason.LOGIC: gettext_lazy("Has outputs that compute the same logic"),
    Reason.CIRCUIT: gettext_lazy("Wired in a similar way"),
    Reason.PARTS: gettext_lazy("Also a circuit, with little else in common"),
    Reason.NAME_TOPICS: gettext_lazy("Its name is on similar topics"),
    Reason.TOPICS: gettext_lazy("On similar topics"),
    Reason.POPULAR_IN_TOPICS: gettext_lazy("Popular among projects on similar topics"),
}


class ReasonWriter:
    def __init__(self, query: Document) -> None:
        description = query.description[:SPELLING_CHARACTERS]
        self._spellings = dict(_JOINED_WORDS)
        for token in reversed(f"{query.name} {query.titles} {query.tags} {description}".split()):
            word = token.strip(".,;:!?()[]\"'")
            self._spellings[word.casefold() if word.isascii() else fold_words(word)] = word

    def write(self, project: ScoredProject) -> str:
        shared = project.shared
        if project.reason == Reason.WORDS:
            shared = tuple(self._spellings.get(word, word) for word in shared)
        return _sentence(project.reason, shared, project.same_author)


@lru_cache(maxsize=5_000)  # translating is slow, reasons repeat, and a site has one language
def _sentence(reason: Reason, shared: tuple[str, ...], same_author: bool) -> str:
    if same_author:
        return _("%(reason)s, by the same author") % {"reason": _sentence(reason, shared, False)}
    if reason == Reason.WORDS:
        words = get_text_list([f"“{word}”" for word in shared], _("and"))
        return _("Also mentions %(words)s") % {"words": words}
    if shared:
        wording = _("Wired in a similar way (%(parts)s)") if reason == Reason.CIRCUIT else _("Shares parts (%(parts)s)")
        return wording % {"parts": ", ".join(map(part_name, shared))}
    return str(_SENTENCES[reason])


def backfill_reason(popularity: int) -> str:
    return _("Popular on this site") if popularity else _("Recently added")
