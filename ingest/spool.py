"""Checked records waiting in a scratch file, so that memory holds only a batch and the records' keys."""

import pickle
from collections import Counter
from collections.abc import Iterator
from typing import IO

from core.db import sql
from core.records.batch import Record
from ingest.kinds import Kind


class Spool:
    def __init__(self, file: IO[bytes], kind: Kind) -> None:
        self._file, self._kind, self._size = file, kind, 0
        self.keys: Counter[str] = Counter()

    def count(self, records: list[Record]) -> None:
        if self._kind.key:
            self.keys.update(map(self._kind.key, records))

    def keep(self, records: list[Record]) -> None:
        pickle.dump(records, self._file, pickle.HIGHEST_PROTOCOL)
        self._size = self._file.tell()

    @property
    def share_read(self) -> float:
        return self._file.tell() / self._size

    def batches(self, size: int) -> Iterator[list[Record]]:
        """A repeated record comes once, at its last place, so that what a later one overrides is never shown."""
        self._file.seek(0)
        to_come = {key: count for key, count in self.keys.items() if count > 1}
        earlier: dict[str, Record] = {}
        while self._file.tell() < self._size:
            records = pickle.load(self._file)
            if self._kind.among:
                records = [self._kind.among(record, self.keys) for record in records]
            yield from sql.chunks(self._merged(records, to_come, earlier) if to_come else records, size)

    def _merged(self, records: list[Record], to_come: dict[str, int], earlier: dict[str, Record]) -> Iterator[Record]:
        assert self._kind.key
        for record in records:
            key = self._kind.key(record)
            first = earlier.pop(key, record)
            first_spelling = {name: first[name] for name in self._kind.records.always}
            merged = first | record | first_spelling
            if (left := to_come.pop(key, 1) - 1) > 0:
                to_come[key], earlier[key] = left, merged
            else:
                yield merged
