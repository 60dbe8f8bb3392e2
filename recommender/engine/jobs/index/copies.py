"""Finds near-copies among the jobs' descriptions, by MinHash and locality-sensitive hashing.

Signatures come from one permutation hashing, densified by rotation (Shrivastava and Li).
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.engine.arrays import Ints, Mask, sorted_positions
from recommender.engine.jobs.data import JobTable
from recommender.engine.ragged import indicator
from recommender.engine.tfidf import HASH_BITS, factorize

MIN_WORDS = 40  # a shorter description says too little to stand for its job
# The least Jaccard similarity. A company's own adverts share its blurb, and so must share more.
_ACROSS_COMPANIES, _WITHIN_A_COMPANY = 0.65, 0.85
_BIN_BITS, _BINS, _BANDS = 7, 128, 20
_SHINGLE = 16  # bytes from the start of a word: about three words
_EMPTY = 1 << 32
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TEXTS_AT_ONCE = 2_000
_PUNCTUATION = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_WIDE_PUNCTUATION = re.compile("[\u00a0-\u00bf\u2000-\u2bff\u3000-\u3003]")


@dataclass(frozen=True)
class NearCopies:
    """The jobs that have a substantial description, and an index of their signatures."""

    signatures: Ints  # (jobs, _BINS)
    companies: Ints  # (jobs,)
    tags: csr_array  # (jobs, hashed skill ids)
    groups: Ints  # (jobs,): equal for near-copies
    band_keys: Ints  # ascending
    band_jobs: Ints  # the first job with each key

    @classmethod
    def of(cls, jobs: JobTable, earlier: "NearCopies | None") -> tuple["NearCopies", Ints]:
        """The index, and the group of every job: the advert of its first copy, here or `earlier`."""
        texts, codes = factorize(jobs.descriptions)
        starts = range(0, max(1, len(texts)), _TEXTS_AT_ONCE)
        blocks = [_signatures(texts[start : start + _TEXTS_AT_ONCE]) for start in starts]
        signatures, is_substantial = map(np.concatenate, zip(*blocks, strict=True))
        rows = is_substantial[codes].nonzero()[0]
        signatures = signatures[codes[rows]]
        companies = jobs.company_codes[rows]
        keys = _band_keys(signatures)
        band_keys, first = np.unique(keys, return_index=True)
        groups = jobs.adverts[rows].astype(np.int64)
        index = cls(
            signatures, companies, _hashed_tags(jobs.tags[rows]), groups, band_keys, (first // _BANDS).astype(np.int32)
        )

        if earlier is not None:
            originals = earlier._originals(index, keys)
            groups[originals >= 0] = earlier.groups[originals[originals >= 0]]
        for job, original in enumerate(index._originals(index, keys).tolist()):
            if 0 <= original < job:
                groups[job] = groups[original]
        every_group = jobs.adverts.astype(np.int64)
        every_group[rows] = groups
        return index, every_group

    def _originals(self, others: "NearCopies", keys: Ints) -> Ints:
        """For each of the others, the first job here of which it is a near-copy, or -1."""
        originals = np.full(len(keys), len(self.groups))
        for band in keys.T:
            positions = sorted_positions(self.band_keys, band)
            asked = (positions >= 0).nonzero()[0]
            found = self.band_jobs[positions[asked]]
            is_earlier = found < originals[asked]
            asked, found = asked[is_earlier], found[is_earlier]
            similarity = (others.signatures[asked] == self.signatures[found]).mean(axis=1)
            is_own = others.companies[asked] == self.companies[found]
            is_copy = similarity >= np.where(is_own, _WITHIN_A_COMPANY, _ACROSS_COMPANIES)
            is_copy &= ~_are_disjoint(others.tags[asked], self.tags[found])
            originals[asked[is_copy]] = found[is_copy]
        return np.where(originals < len(self.groups), originals, -1)


def _hashed_tags(tags: csr_array) -> csr_array:
    width = 1 << HASH_BITS
    rows, skills = tags.nonzero()
    return indicator(rows, skills % width, (tags.shape[0], width))


def _are_disjoint(tags: csr_array, others: csr_array) -> Mask:
    """Two jobs that are tagged with wholly different skills share only a template."""
    shared = np.diff(csr_array(tags * others).indptr)
    return (shared == 0) & (np.diff(tags.indptr) > 0) & (np.diff(others.indptr) > 0)


def _signatures(texts: Sequence[str]) -> tuple[Ints, Mask]:
    """(texts, _BINS): a byte of the least shingle in each bin. Also which texts are substantial."""
    padded = [_letters(text) + bytes(_SHINGLE) for text in texts]
    joined = b"".join(padded) + bytes(_SHINGLE)
    data = np.frombuffer(joined, np.uint8)
    # Scripts without spaces take three bytes a character, and each character counts as a word.
    starts = ((data[1:] >= 0xE0) | (data[:-1] == ord(" "))).nonzero()[0] + 1
    owners = np.cumsum([len(text) for text in padded]).searchsorted(starts, "right")
    windows: Ints = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    hashes = _mixed(_mixed(windows[starts]) + windows[starts + 8])
    bins = (hashes >> np.uint64(64 - _BIN_BITS)).astype(np.intp)
    least = np.full(len(texts) * _BINS, _EMPTY)
    np.minimum.at(least, owners * _BINS + bins, (hashes % np.uint64(_EMPTY)).astype(np.int64))

    twice = np.tile(least.reshape(-1, _BINS), 2)
    filled = np.where(twice < _EMPTY, np.arange(2 * _BINS), 2 * _BINS - 1)
    next_filled = np.minimum.accumulate(filled[:, ::-1], axis=1)[:, ::-1][:, :_BINS]
    signatures = np.take_along_axis(twice, next_filled, axis=1).astype(np.uint8)
    return signatures, np.bincount(owners, minlength=len(texts)) >= MIN_WORDS


def _letters(text: str) -> bytes:
    """Its words in lower case, each after one space."""
    plain = text if text.isascii() else _WIDE_PUNCTUATION.sub(" ", text)
    encoded = plain.lower().encode(errors="replace").translate(_PUNCTUATION)
    return b" ".join([b"", *encoded.split()])


def _mixed(values: Ints) -> Ints:
    products = (values ^ (values >> np.uint64(32))) * _MULTIPLIER
    return products ^ (products >> np.uint64(32))


def _band_keys(signatures: Ints) -> Ints:
    """(jobs, _BANDS): the band's number and three bins. They lie apart, since neighbours may share a shingle."""
    keys = np.arange(_BANDS, dtype=np.int64)
    for start in range(0, 3 * (_BINS // 3), _BINS // 3):
        keys = keys << 8 | signatures[:, start : start + 2 * _BANDS : 2]
    return keys
