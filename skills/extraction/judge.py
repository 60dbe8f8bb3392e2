"""Reads a text with the encoder: what each sentence is about, and what an everyday word means."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

from skills.extraction.classifier import Classifier
from skills.extraction.context import Disambiguator, Mention
from skills.extraction.examples import examples
from skills.extraction.extractor import Extractor
from skills.extraction.sentences import Sentence, english_sentences
from skills.extraction.terms import Ambiguity
from text.encoder import Encoder

CLEAR = 0.3  # A score from which a requirement, or a word's sense, is beyond doubt.
OTHER_MATTER = -0.05  # A sentence under this is not about the work. In doubt, the rules stand.
ORDINARY = -0.2  # Under this, even a capital does not save a name.
NEIGHBOURS = 0.3  # Duties come in runs, so the sentences round one may speak for it.
WINDOW = 2  # Words on each side that show a word's sense. More let the topic drown it.
MAX_MENTIONS = 400  # Judged in one text, to bound its time. The rules read the rest.

_MARKED_WORD = re.compile(r"[\[\]]")
_HAS_TWO_SENSES = (Ambiguity.ACRONYM, Ambiguity.WORD, Ambiguity.HIGH)


class Judge:
    """Corrects what the rules find in English text. Other text is left to them."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def count_all(
        self, extractor: Extractor, texts: Sequence[str], *, titled: bool = False, resumes: bool = False
    ) -> list[dict[int, int]]:
        """As `Extractor.count`, for each text.

        The first line of a `titled` text is about the work, and so is all of a résumé.
        """
        readings = [_Reading(extractor, text, titled) for text in texts]
        topics = self._topics.scores([text for reading in readings for text in reading.questions()])
        for reading in readings:
            reading.weigh(topics, floor=0 if resumes else -1)
        senses = self._senses.scores([window for reading in readings for window in reading.windows()])
        return [extractor.tally(reading.meant(senses)) for reading in readings]

    @cached_property
    def _topics(self) -> Classifier:
        """Requirements and duties, against perks, the company's blurb and small print."""
        return Classifier(self._encoder, examples("work"), examples("other"), opening=0.1)

    @cached_property
    def _senses(self) -> Classifier:
        """An everyday word as a skill's name, against its ordinary use."""
        as_skill = [_example_window(line) for line in examples("as_skill")]
        as_word = [_example_window(line) for line in examples("as_word")]
        return Classifier(self._encoder, as_skill, as_word)


class _Reading:
    """One text's mentions, with the rules' verdict on each. A mention is known by its first token."""

    def __init__(self, extractor: Extractor, text: str, titled: bool) -> None:
        self._tokens = extractor.split(text)
        self._rules = Disambiguator(self._tokens)
        self._mentions = self._rules.possible(extractor.candidates(self._tokens))
        self._sure = {mention.first for mention in self._rules.confirmed(self._mentions)}
        sentences = english_sentences(self._tokens, self._mentions, titled=titled)
        self._sentences = dict(islice(sentences, MAX_MENTIONS))
        self._topics: dict[Sentence, float] = {}

    def questions(self) -> list[str]:
        """The sentences to encode."""
        return [sentence.text for sentence in self._sentences.values() if not sentence.is_work]

    def weigh(self, scores: Mapping[str, float], floor: float) -> None:
        sentences = list(dict.fromkeys(self._sentences.values()))
        own = [CLEAR if sentence.is_work else scores[sentence.text] for sentence in sentences]
        padded = [0, *own, 0]
        for at, sentence in enumerate(sentences):
            support = NEIGHBOURS * max(padded[at] + padded[at + 2], 0) / 2
            self._topics[sentence] = max(own[at] + support, floor)

    def windows(self) -> list[str]:
        """The words round each mention whose sense will decide."""
        judged = ((mention, self._sentences.get(mention.first)) for mention in self._mentions)
        return [
            self._window(mention, sentence)
            for mention, sentence in judged
            if sentence and self._topics[sentence] >= OTHER_MATTER and self._needs_sense(mention)
        ]

    def meant(self, senses: Mapping[str, float]) -> list[Mention]:
        return [mention for mention in self._mentions if self._is_meant(mention, senses)]

    def _is_meant(self, mention: Mention, senses: Mapping[str, float]) -> bool:
        is_sure = mention.first in self._sure
        sentence = self._sentences.get(mention.first)
        if sentence is None:
            return is_sure
        topic = self._topics[sentence]
        if topic < OTHER_MATTER:
            is_name = topic > ORDINARY and not (mention.word.islower() or self._rules.rests_on_capital(mention))
            return is_sure and (is_name or self._rules.is_asked_for(mention))
        if self._needs_sense(mention):
            return senses[self._window(mention, sentence)] > (ORDINARY if is_sure else CLEAR)
        return is_sure or (mention.ambiguity == Ambiguity.BROAD and topic >= CLEAR)

    def _needs_sense(self, mention: Mention) -> bool:
        if mention.first in self._sure:
            return self._rules.rests_on_capital(mention)
        return mention.ambiguity in _HAS_TWO_SENSES

    def _window(self, mention: Mention, sentence: Sentence) -> str:
        first = max(mention.first - 2 * WINDOW, sentence.first)
        last = min(mention.last + 2 * WINDOW, sentence.last)
        return "".join(self._tokens[first : last + 1])


def _example_window(line: str) -> str:
    before, word, after = _MARKED_WORD.split(line)
    return " ".join([*before.split()[-WINDOW:], word, *after.split()[:WINDOW]])
