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
from ingest.options import Refusal

_GZIP = b"\x1f\x8b"
_SAMPLE_BYTES = 16 * limits.MB
_TAIL_BYTES = 1_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_ASCII = bytes(range(128, 256))
_NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding with --encoding, such as --encoding windows-1252."


def scratch_file() -> IO[bytes]:
    """Has no name, so a killed process leaves nothing behind. Not in /tmp, which may be held in memory."""
    return tempfile.TemporaryFile(dir=settings.KINDRED_HOME)


def check_size(size: int, limit: int = limits.MAX_FILE_BYTES) -> None:
    if size > limit:
        raise Refusal(f"It holds more than {limit // limits.MB:,} MB, which is the limit. Split it into several files.")


def check_packing(unpacked: int, packed: int) -> None:
    if unpacked > max(limits.UNPACKED_AT_ANY_RATIO, packed * limits.MAX_PACKING_RATIO):
        raise Refusal(f"It unpacks to more than {limits.MAX_PACKING_RATIO} times its size, which is the limit.")


class Source:
    def __init__(self, name: str, file: IO[bytes], encoding: str) -> None:
        self.path = PurePath(name[:-3] if name.lower().endswith(".gz") else name)
        self.suffix = self.path.suffix.lower()
        self.size = file.seek(0, os.SEEK_END)
        self._file, self._given_encoding = file, encoding

    @property
    def position(self) -> int:
        return self._file.tell()

    @contextmanager
    def binary(self) -> Iterator[Any]:
        """The file from its start. A reading that is under way goes on from its place afterwards."""
        place = self.position
        self._file.seek(0)
        try:
            yield self._file
        finally:
            self._file.seek(place)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The same as text, with every kind of line end as a line feed."""
        with self.binary() as file:
            text = io.TextIOWrapper(file, self.encoding)
            try:
                yield text
            except UnicodeError:
                raise Refusal(f"Not all of it is {self.encoding} text. {_NAME_THE_ENCODING}") from None
            finally:
                text.detach()

    @property
    def is_taken_for_windows_text(self) -> bool:
        """Nearly any bytes decode as Windows-1252, so the person is told."""
        return not self._given_encoding and vars(self).get("encoding") == "cp1252"

    def head(self, size: int) -> bytes:
        with self.binary() as file:
            return bytes(file.read(size))

    def ends_with(self, characters: bytes) -> bool:
        """Whether its last character, spaces aside, is one of these ASCII ones. UTF-16 pads them with NUL."""
        with self.binary() as file:
            file.seek(max(0, self.size - _TAIL_BYTES))
            return file.read().rstrip(b" \0")[-1:] in characters

    @cached_property
    def encoding(self) -> str:
        if self._given_encoding:
            return self._given_encoding
        sample = self.head(_SAMPLE_BYTES)
        if self.size > _SAMPLE_BYTES:  # it must not end within a character
            sample = sample[: len(sample.rstrip(_NOT_ASCII)) // 2 * 2]
        # The first of these that decodes it. Left to judge by how the text looks, the library garbles some UTF-8.
        match = charset_normalizer.from_bytes(
            sample, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if match is None:
            raise Refusal(f"It is not text in UTF-8, UTF-16 or Windows-1252. {_NAME_THE_ENCODING}")
        return match.encoding.replace("utf_8", "utf-8-sig")

    @cached_property
    def digest(self) -> str:
        with self.binary() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:20]


@contextmanager
def opened(name: str, file: IO[bytes], encoding: str) -> Iterator[Source]:
    """`file` may be a pipe, and may be gzipped."""
    with ExitStack() as copies:
        if not file.seekable():
            file = _copy(file, copies.enter_context(scratch_file()), packed=limits.MAX_FILE_BYTES)
        source = Source(name, file, encoding)
        check_size(source.size)
        if source.head(len(_GZIP)) == _GZIP:
            file.seek(0)
            plain = _copy(gzip.GzipFile(fileobj=file, mode="rb"), copies.enter_context(scratch_file()), source.size)
            source = Source(name, plain, encoding)
        yield source


def _copy(stream: IO[bytes] | gzip.GzipFile, target: IO[bytes], packed: int) -> IO[bytes]:
    try:
        while block := stream.read(limits.MB):
            target.write(block)
            check_size(target.tell())
            check_packing(target.tell(), packed)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refusal(f"It is a gzip file that is damaged or cut short ({error}).") from None
    return target
