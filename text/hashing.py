"""Hashes of text that are the same on every host and in every version."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from zlib import crc32


def hash_term(term: str) -> int:
    """32 bits (CRC-32), for feature hashing."""
    return crc32(term.encode(errors="replace"))


def hash_terms(terms: Iterable[str]) -> Iterator[int]:
    """`hash_term` of each, without a Python call for each."""
    return map(crc32, map(str.encode, terms))


def fingerprint(text: str) -> int:
    """64 signed bits (BLAKE2b), for a database column that finds equal texts."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
