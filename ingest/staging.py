"""Valid records wait in a scratch file, so memory holds only a batch and the keys."""

import pickle
from collections import Counter
from collections.abc import Iterator
from typing import IO

from core.db import sql
from core.records.batch import Record
from ingest.importers import Importer


class StagingFile:
    def __init__(self, file: IO[bytes], importer: Importer) -> None:
        self._file, self._importer, self._size = file, importer, 0
        self.keys: Counter[str] = Counter()

    def add(self, records: list[Record], *, keys_only: bool) -> None:
        if self._importer.key:
            self.keys.update(map(self._importer.key, records))
        if not keys_only:
            pickle.dump(records, self._file, pickle.HIGHEST_PROTOCOL)
            self._size = self._file.tell()

    @property
    def fraction_read(self) -> float:
        return self._file.tell() / self._size

    def batches(self, size: int) -> Iterator[list[Record]]:
        """A repeated record comes once, last, so overridden values are never stored."""
        self._file.seek(0)
        remaining = {key: count for key, count in self.keys.items() if count > 1}
        earlier: dict[str, Record] = {}
        while self._file.tell() < self._size:
            records = pickle.load(self._file)
            if adjust := self._importer.adjust:
                records = [adjust(record, self.keys) for record in records]
            if remaining:
                records = self._merge_repeats(records, remaining, earlier)
            yield from sql.chunks(records, size)

    def _merge_repeats(
        self, records: list[Record], remaining: dict[str, int], earlier: dict[str, Record]
    ) -> Iterator[Record]:
        assert self._importer.key
        for record in records:
            key = self._importer.key(record)
            first = earlier.pop(key, record)
            first_spelling = {name: first[name] for name in self._importer.kind.always}
            merged = first | record | first_spelling
            if (left := remaining.pop(key, 1) - 1) > 0:
                remaining[key], earlier[key] = left, merged
            else:
                yield merged
