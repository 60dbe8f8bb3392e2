"""Other ways to say a phrase: common abbreviations, and whatever a site adds."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from recommender.engine.search.index import Phrase
from text.search_words import search_term, search_words

MAX_WORDS = 4  # of a phrase that has synonyms
MAX_SYNONYMS = 12  # that a phrase is searched by
_JOB_ABBREVIATIONS = Path(__file__).with_name("abbreviations.txt")


def phrase_of(text: str) -> Phrase:
    return tuple(map(search_term, search_words(text, is_query=True)))


class Synonyms:
    def __init__(
        self,
        groups: Iterable[Sequence[str]] = (),
        names: Iterable[tuple[str, str]] = (),
        abbreviations: Path = _JOB_ABBREVIATIONS,
    ) -> None:
        """In each of the `groups`, any text stands for all. `names` pairs a name with its label in documents."""
        self._others: dict[Phrase, dict[Phrase, str]] = {}
        self._labels = {phrase_of(name): phrase_of(label) for name, label in names}
        for texts, ambiguous in (*((group, ()) for group in groups), *_abbreviations(abbreviations)):
            others = {phrase_of(text): " ".join(search_words(text, is_query=True)) for text in texts}
            others.pop((), None)
            for phrase in (*others, *map(phrase_of, ambiguous)):
                self._others.setdefault(phrase, {}).update(others)

    @classmethod
    @cache
    def built_in(cls) -> "Synonyms":
        return cls()

    def of(self, phrase: Phrase) -> dict[Phrase, str]:
        """The other phrases, each with its words."""
        others = (entry for entry in self._others.get(phrase, {}).items() if entry[0] != phrase)
        return dict(islice(others, MAX_SYNONYMS))

    def label(self, phrase: Phrase) -> Phrase | None:
        return self._labels.get(phrase)

    def knows(self, phrase: Phrase) -> bool:
        return phrase in self._others or phrase in self._labels


@cache
def _abbreviations(file: Path) -> list[tuple[list[str], list[str]]]:
    lines = file.read_text("utf-8").splitlines()
    halves = (line.partition(" | ") for line in lines if not line.startswith("#"))
    return [(texts.split(", "), ambiguous.split()) for texts, _, ambiguous in halves]
