"""A file's bytes and text, unpacked, and readable as often as needed."""

import gzip
import hashlib
import io
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import PurePath
from typing import IO, Any

import charset_normalizer
from django.conf import settings

from ingest import limits
from ingest.errors import IngestError

GZIP = b"\x1f\x8b"
_SAMPLE_BYTES = 16 * limits.MB
_TAIL_BYTES = 1_000
_NOT_ASCII = bytes(range(128, 256))
_NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding with --encoding, such as --encoding windows-1252."


def scratch_file() -> IO[bytes]:
    """Unnamed, so a killed process leaves nothing. Not in /tmp, which may be RAM."""
    return tempfile.TemporaryFile(dir=settings.KINDRED_HOME)


class Source:
    def __init__(self, name: str, file: IO[bytes], encoding: str) -> None:
        self.path = PurePath(name[:-3] if name.lower().endswith(".gz") else name)
        self.suffix = self.path.suffix.lower()
        self.size = file.seek(0, os.SEEK_END)
        self.encoding = encoding  # if not given, detected when text is first read
        self._file = file

    @property
    def position(self) -> int:
        return self._file.tell()

    @contextmanager
    def binary(self) -> Iterator[Any]:
        """The file from its start. A read that is under way can go on afterwards."""
        place = self.position
        self._file.seek(0)
        try:
            yield self._file
        finally:
            self._file.seek(place)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The same as text, with every kind of line end as a line feed."""
        self.encoding = self.encoding or _detect_encoding(self.head(_SAMPLE_BYTES))
        with self.binary() as file:
            text = io.TextIOWrapper(file, self.encoding)
            try:
                yield text
            except UnicodeError:
                raise IngestError(f"Not all of it is {self.encoding} text. {_NAME_THE_ENCODING}") from None
            finally:
                text.detach()

    def head(self, size: int) -> bytes:
        with self.binary() as file:
            return bytes(file.read(size))

    def ends_with(self, characters: bytes) -> bool:
        """Whether its last character, spaces aside, is one of these ASCII ones."""
        with self.binary() as file:
            file.seek(max(0, self.size - _TAIL_BYTES))
            return file.read().rstrip(b" \0")[-1:] in characters  # UTF-16 adds NULs

    @cached_property
    def digest(self) -> str:
        with self.binary() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def _detect_encoding(sample: bytes) -> str:
    if len(sample) == _SAMPLE_BYTES:  # it must not end within a character
        sample = sample[: len(sample.rstrip(_NOT_ASCII)) // 2 * 2]
    # Takes the first that decodes. Judging by looks garbles short Windows-1252 files.
    match = charset_normalizer.from_bytes(
        sample,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise IngestError(f"It is not text in UTF-8, UTF-16 or Windows-1252. {_NAME_THE_ENCODING}")
    return match.encoding.replace("utf_8", "utf-8-sig")


@contextmanager
def open_source(name: str, file: IO[bytes], encoding: str) -> Iterator[Source]:
    """`file` may be a pipe, and may be gzipped."""
    with ExitStack() as copies:
        if not file.seekable():
            file = copies.enter_context(_copy(file, limits.MAX_FILE_BYTES))
        source = Source(name, file, encoding)
        limits.check_size(source.size)
        if source.head(len(GZIP)) == GZIP:
            file.seek(0)
            unpacked = _copy(gzip.GzipFile(fileobj=file, mode="rb"), source.size)
            source = Source(name, copies.enter_context(unpacked), encoding)
        yield source


@contextmanager
def _copy(stream: IO[bytes] | gzip.GzipFile, packed_size: int) -> Iterator[IO[bytes]]:
    with scratch_file() as copy:
        try:
            while block := stream.read(limits.MB):
                copy.write(block)
                limits.check_size(copy.tell())
                limits.check_packing(copy.tell(), packed_size)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise IngestError(f"It is a gzip file that is damaged or cut short ({error}).") from None
        yield copy
