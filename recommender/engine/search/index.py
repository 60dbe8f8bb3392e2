"""What is searched: a build's segment, under the documents that were added or edited since."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from recommender.engine.arrays import Floats, Ints, Mask, top
from recommender.engine.search.segment import IN_TITLE, Document, Impacts, TextSegment
from text.encoder import Encoder
from text.hashing import fingerprint

Phrase = tuple[str, ...]  # terms in a row


class Word(NamedTuple):
    """A term of the index."""

    term: str
    spelling: str
    titles: int  # how many documents have it in their title
    documents: int


class SearchIndex:
    """Safe to read from many threads. A fresh document takes the row that it is given, even past the end."""

    def __init__(
        self,
        built: TextSegment,
        encoder: Encoder | None,
        fresh: Sequence[Document] = (),
        rows: Ints | None = None,
        removed: Mask | None = None,
    ) -> None:
        """What the build holds of its `removed` rows is never found, counted or offered as a correction."""
        self.encoder, self._built, self._removed = encoder, built, removed
        self._segments, self._fresh_rows = [built], np.empty(0, np.intp) if rows is None else rows
        self.size = max(built.postings.shape[1], int(self._fresh_rows.max(initial=-1)) + 1)
        self.title_codes = built.titles.codes
        if fresh:
            overlay = TextSegment.of(fresh, self.encode if encoder else None)
            self._segments.append(overlay)
            self.title_codes = np.resize(self.title_codes, self.size)
            self.title_codes[self._fresh_rows] = overlay.titles.codes + len(built.titles.keys)
        self.word = lru_cache(10_000)(self._word)
        self.frequency = lru_cache(10_000)(self._frequency)
        self.near_words = lru_cache(1_000)(self._near_words)

    def encode(self, texts: Sequence[str]) -> Floats:
        return np.array(list(map(self._vector, texts)))

    def _vector(self, text: str) -> Floats:
        """Many a query, and many a fresh title, is a title that the build has encoded already."""
        assert self.encoder
        known = (self._built.titles.keys == fingerprint(text)).nonzero()[0]
        return self._built.titles.vectors[known[0]] if len(known) else _vector_of(self.encoder, text)

    def _lookup(self, segment: TextSegment, phrase: Phrase) -> tuple[Ints, Impacts]:
        documents, postings = segment.lookup(phrase)
        if self._removed is None or segment is not self._built:
            return documents, postings
        kept = ~self._removed.take(documents)
        return documents[kept], postings[kept]

    def impacts(self, phrases: Sequence[Phrase]) -> Impacts:
        """For each row, the best posting of any of the phrases, or 0."""
        impacts = np.zeros(self.size, np.uint8)
        for segment in self._segments:
            if segment is not self._built:
                impacts[self._fresh_rows] = 0
            for position, phrase in enumerate(phrases):
                documents, postings = self._lookup(segment, phrase)
                rows = documents if segment is self._built else self._fresh_rows[documents]
                impacts[rows] = np.maximum(impacts.take(rows), postings) if position else postings
        return impacts

    def _frequency(self, phrase: Phrase) -> tuple[int, int]:
        """How many documents have the phrase in their title, and how many have it anywhere."""
        if len(phrase) == 1:
            return self.word(phrase[0])[2:]
        postings = np.concatenate([self._lookup(segment, phrase)[1] for segment in self._segments])
        return int(np.count_nonzero(postings >= IN_TITLE)), len(postings)

    def _word(self, term: str) -> Word:
        spelling, titles, documents = term, 0, 0
        for segment in reversed(self._segments):
            if (number := segment.find(term)) > 0 and len(postings := self._lookup(segment, (term,))[1]):
                spelling = segment.spellings[number].decode()
                titles += int(np.count_nonzero(postings >= IN_TITLE))
                documents += len(postings)
        return Word(term, spelling, titles, documents)

    def words_starting(self, prefix: str, limit: int) -> list[Word]:
        """The commonest in titles first, then the commonest elsewhere."""
        terms: list[bytes] = []
        for segment in self._segments:
            span = segment.starting_with(prefix)
            documents = np.diff(segment.postings.indptr[span.start : span.stop + 1])
            counts = segment.title_frequencies[span] + documents / (self.size + 1)
            terms += segment.terms[span][top(counts, limit)].tolist()
        words = [word for term in dict.fromkeys(terms) if (word := self.word(term.decode())).documents]
        return sorted(words, key=lambda word: (-word.titles, -word.documents))[:limit]

    def _near_words(self, word: str, edits: int) -> list[tuple[Word, int]]:
        """Those within so many insertions, deletions, changes or swaps, with that number."""
        near = {}
        for length in range(len(word) - edits, len(word) + edits + 1):
            spellings, terms = self._by_length.get(length, ([], []))
            for _, distance, position in process.extract(
                word, spellings, scorer=OSA.distance, score_cutoff=edits, limit=None
            ):
                near[self.word(terms[position].decode())] = distance
        return [(other, distance) for other, distance in near.items() if other.documents]

    @cached_property
    def _by_length(self) -> dict[int, tuple[list[str], list[bytes]]]:
        """Spellings and their terms. On a large site, a word of one description is likelier a slip than meant."""
        by_length: dict[int, tuple[list[str], list[bytes]]] = {}
        for segment in self._segments:
            least = 1 + segment.postings.shape[1] // 5_000
            kept = (segment.title_frequencies > 0) | (np.diff(segment.postings.indptr) >= least)
            for encoded, term in zip(segment.spellings[kept].tolist(), segment.terms[kept].tolist(), strict=True):
                if (spelling := encoded.decode()).isalpha():
                    spellings, terms = by_length.setdefault(len(spelling), ([], []))
                    spellings.append(spelling)
                    terms.append(term)
        return by_length

    def ngram_cosines(self, text: str) -> Floats:
        """With each distinct title. Index it with `title_codes`."""
        return np.concatenate([segment.titles.ngrams.cosines(text) for segment in self._segments])

    def encoder_cosines(self, vector: Floats) -> Floats:
        """With each distinct title. Index it with `title_codes`."""
        segments = (segment for segment in self._segments if len(segment.titles.vectors))
        return np.concatenate([np.empty(0, np.float32), *(segment.titles.vectors @ vector for segment in segments)])

    def title_vectors(self, rows: Ints) -> Floats:
        """(rows, dimensions)"""
        codes, built = self.title_codes.take(rows), self._built.titles.vectors
        if not len(rows) or codes.max() < len(built):
            return built.take(codes, axis=0)
        is_fresh, fresh = codes >= len(built), self._segments[-1].titles.vectors
        vectors = fresh.take(codes - len(built), axis=0, mode="clip")
        if not is_fresh.all():
            vectors[~is_fresh] = built[codes[~is_fresh]]
        return vectors


@lru_cache(maxsize=5_000)
def _vector_of(encoder: Encoder, text: str) -> Floats:
    """Queries repeat, and so do the fresh titles, whose segment is made again at each change."""
    return Encoder.encode(encoder, [text])[0]
