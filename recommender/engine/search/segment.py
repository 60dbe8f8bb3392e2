"""An inverted index of some documents, with positions, and their titles as vectors."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from recommender.engine.arrays import Floats, Ints
from recommender.engine.ragged import columns_of
from recommender.engine.tfidf import NgramIndex, factorize
from text.hashing import fingerprint
from text.search_words import MAX_TERM_BYTES, clipped, main_part, search_term, search_words

Strings = NDArray[np.bytes_]
Impacts = NDArray[np.uint8]
Encode = Callable[[Sequence[str]], Floats]

# A posting is one byte: the fields that hold the term, above BM25's term frequency part in sixteenths.
IN_TITLE, IN_LABELS, IN_BODY, FREQUENCY = 128, 64, 32, 15
FIELD_FLAGS = np.array([IN_TITLE, IN_LABELS, IN_BODY], np.uint8)
_K1, _B = 1.2, 0.75
_GAP = "\x00"  # between fields and labels, so that no phrase spans two
_STRING = np.dtype(f"S{MAX_TERM_BYTES}")
_DOCUMENTS_AT_ONCE = 4_000


class Document(NamedTuple):
    title: str = ""
    labels: Sequence[str] = ()  # short texts that describe it as a whole, such as tags
    body: str = ""


@dataclass(frozen=True)
class Titles:
    """The distinct titles."""

    codes: Ints  # each document's title
    keys: Ints  # a fingerprint of the text whose own vector the title has, or 0
    ngrams: NgramIndex
    vectors: Floats  # (titles, dimensions); no dimensions without an encoder

    @classmethod
    def of(cls, titles: Sequence[str], encode: Encode | None) -> "Titles":
        typed, typed_codes = factorize(titles)
        folded, codes = factorize([" ".join(search_words(title)) for title in typed])
        vectors: Floats = np.empty((len(folded), 0), np.float32)
        keys = np.zeros(len(folded), np.int64)
        if encode and folded:
            # The whole title says more, and its main part says it with less noise.
            firsts = np.unique(codes, return_index=True)[1].tolist()
            main_parts = [" ".join(search_words(main_part(typed[at]))) for at in firsts]
            vectors = encode(folded) + encode(main_parts)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            keys[:] = [
                fingerprint(whole) if whole == part else 0 for whole, part in zip(folded, main_parts, strict=True)
            ]
        return cls(codes[typed_codes].astype(np.intp), keys, NgramIndex.of(folded), vectors)


@dataclass(frozen=True)
class TextSegment:
    terms: Strings  # ascending; the first stands for a gap
    spellings: Strings  # each term itself where that is a word, and otherwise its commonest word
    title_frequencies: Ints  # for each term, the documents that have it in their title
    postings: csr_array  # (terms, documents)
    positions: Ints  # of each term in turn, ascending, in all the documents laid end to end
    position_starts: Ints  # (terms + 1,)
    field_starts: Ints  # the position at which each document's title, labels and body begin
    titles: Titles

    @classmethod
    def of(cls, documents: Sequence[Document], encode: Encode | None) -> "TextSegment":
        terms, spellings, tokens, field_starts = _tokenise(documents)
        postings = _postings(tokens, field_starts, len(terms))
        title_frequencies = np.diff(np.append(0, np.cumsum(postings.data >= IN_TITLE, dtype=np.int32))[postings.indptr])
        # Transposing is a counting sort.
        parts = np.ones(len(tokens), bool), tokens, np.arange(len(tokens) + 1, dtype=np.int32)
        by_term = csr_array(parts, shape=(len(tokens), len(terms))).tocsc()
        titles = Titles.of([document.title for document in documents], encode)
        return cls(terms, spellings, title_frequencies, postings, by_term.indices, by_term.indptr, field_starts, titles)

    def find(self, term: str) -> int:
        """The term's number, or -1."""
        key = term.encode()
        number = int(self.terms.searchsorted(key))
        return number if number < len(self.terms) and self.terms[number] == key else -1

    def starting_with(self, prefix: str) -> slice:
        key = clipped(prefix).encode()[: MAX_TERM_BYTES - 1]
        start, stop = self.terms.searchsorted(np.array([key, key + b"\xff"], _STRING)).tolist()
        return slice(start, stop)

    def lookup(self, phrase: Sequence[str]) -> tuple[Ints, Impacts]:
        """The documents that have the terms in a row, ascending, and their postings."""
        numbers = [self.find(term) for term in phrase]
        if min(numbers) < 0:
            return np.empty(0, np.int32), np.empty(0, np.uint8)
        if len(numbers) == 1:
            cells = slice(*self.postings.indptr[numbers[0] : numbers[0] + 2].tolist())
            return self.postings.indices[cells], self.postings.data[cells]
        fields = self.field_starts.searchsorted(self._phrase_starts(numbers), "right") - 1
        documents, kinds = np.divmod(fields, len(FIELD_FLAGS))
        firsts = np.flatnonzero(np.diff(documents, prepend=-1))
        frequencies = np.diff(firsts, append=len(documents))
        flags = np.bitwise_or.reduceat(FIELD_FLAGS[kinds], firsts)
        return documents[firsts], flags | _saturated(frequencies, 1.0)

    def _phrase_starts(self, numbers: list[int]) -> Ints:
        spans = (slice(*self.position_starts[number : number + 2].tolist()) for number in numbers)
        rarest_first = sorted(enumerate(self.positions[span] for span in spans), key=lambda pair: len(pair[1]))
        starts = rarest_first[0][1] - rarest_first[0][0]
        for offset, positions in rarest_first[1:]:
            sought = starts + offset
            starts = starts[positions.take(positions.searchsorted(sought), mode="clip") == sought]
        return starts


def _saturated(frequencies: Ints, relative_lengths: Floats | float) -> Impacts:
    share = frequencies / (frequencies + _K1 * (1 - _B + _B * relative_lengths))
    return np.ceil(share * FREQUENCY).astype(np.uint8)


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, start + _DOCUMENTS_AT_ONCE) for start in range(0, size, _DOCUMENTS_AT_ONCE))


def _tokenise(documents: Sequence[Document]) -> tuple[Strings, Strings, Ints, Ints]:
    """The terms, their spellings, every word's term in order, and where each field starts.

    Text is cut at spaces, and only the distinct pieces are analysed.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    blocks = []
    for block in _blocks(len(documents)):
        texts = ((title, f" {_GAP} ".join(labels), body) for title, labels, body in documents[block])
        cut = (f"{text} {_GAP}".split() for text in chain.from_iterable(texts))
        fields = [np.fromiter(map(numbers.__getitem__, field), np.int32, len(field)) for field in cut]
        blocks.append((np.concatenate(fields), np.cumsum(list(map(len, fields)))))
    piece_counts = sum((np.bincount(pieces, minlength=len(numbers)) for pieces, _ in blocks), np.zeros(len(numbers)))
    terms, spellings, analysed = _analyse(list(numbers), piece_counts)
    tokens, field_ends, total = [np.empty(0, np.int32)], [np.zeros(1, np.int64)], 0
    while blocks:
        pieces, ends = blocks.pop(0)
        tokens.append(columns_of(analysed, pieces).astype(np.int32))
        field_ends.append(total + np.diff(analysed.indptr)[pieces].cumsum()[ends - 1])
        total += len(tokens[-1])
    return terms, spellings, np.concatenate(tokens), np.concatenate(field_ends).astype(np.int32)


def _analyse(pieces: list[str], counts: Floats | Ints) -> tuple[Strings, Strings, csr_array]:
    """The terms, their spellings, and (pieces, terms) with each piece's terms in their order."""
    by_piece = [[""] if piece == _GAP else search_words(piece) for piece in pieces]
    lengths = np.array(list(map(len, by_piece)), np.int64)
    words, word_codes = factorize(["", *chain.from_iterable(by_piece)])
    word_terms = _strings(list(map(search_term, words)))
    word_spellings = _strings(list(map(clipped, words)))
    terms, term_codes = np.unique(word_terms, return_inverse=True)
    word_counts = np.bincount(word_codes[1:], counts.repeat(lengths), len(words))
    order = np.lexsort((-word_counts, word_spellings != word_terms, term_codes))
    spellings = word_spellings[order[np.flatnonzero(np.diff(term_codes[order], prepend=-1))]]
    columns: Any = term_codes[word_codes[1:]]
    parts = np.ones(len(columns), bool), columns, np.append(0, lengths.cumsum())
    return terms, spellings, csr_array(parts, shape=(len(pieces), len(terms)))


def _strings(texts: list[str]) -> Strings:
    return np.array([text.encode() for text in texts], _STRING)


def _postings(tokens: Ints, field_starts: Ints, terms: int) -> csr_array:
    fields = len(FIELD_FLAGS)
    lengths = np.diff(field_starts[::fields])
    relative_lengths = lengths / max(1, lengths.sum()) * len(lengths)
    # One sum gives a term's count in the whole document and in each of its first two fields.
    units = np.array([1 + (1 << 20), 1 + (1 << 40), 1], np.int64)
    blocks = [csr_array((terms, 0), dtype=np.uint8)]
    for block in _blocks(len(lengths)):
        starts = field_starts[block.start * fields : block.stop * fields + 1]
        values = np.resize(units, len(starts) - 1).repeat(np.diff(starts))
        parts = values, tokens[starts[0] : starts[-1]], starts[::fields] - starts[0]
        counts = csr_array(parts, shape=(len(starts) // fields, terms)).T.tocsr()
        counts.sum_duplicates()
        whole, in_title, in_labels = counts.data & 0xFFFFF, counts.data >> 20 & 0xFFFFF, counts.data >> 40
        flags = (in_title > 0) * IN_TITLE | (in_labels > 0) * IN_LABELS | (whole > in_title + in_labels) * IN_BODY
        counts.data = flags.astype(np.uint8) | _saturated(whole, relative_lengths[block][counts.indices])
        blocks.append(counts)
    return csr_array(hstack(blocks, format="csr"))
