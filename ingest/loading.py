"""Loads files in two passes: check every record, then store them in batches.

Each batch is a transaction that changes nothing when repeated, so an interrupted load is simply run again.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from core.db import sql
from core.db.retries import atomically
from core.db.throttle import throttled_transaction
from core.records import fields
from core.records.batch import BATCH_SIZE, Record, RecordError, RecordValidator, SaveCounts
from core.records.feeds import Feed
from ingest import limits
from ingest.decimal_ids import check_decimal_ids
from ingest.endings import WAY_ON, Ending, check_ending
from ingest.files.rows import Broken
from ingest.files.source import opened, scratch_file
from ingest.kinds import Kind, switched_on
from ingest.options import Options, Refusal
from ingest.outcome import Fault, Outcome
from ingest.reader import Reader
from ingest.spool import Spool
from ingest.writers import saved_batches
from recommender.builds.pending import request_rebuild

# A full feed with fewer records than this share of those listed is more likely cut short than true.
LEAST_FEED_SHARE = 0.5
_BATCH_BYTES = 16 * limits.MB

CHECKING, STORING = "checking", "storing"
Progress = Callable[[str, float], None]  # a stage, and the share of it that is done


class File(NamedTuple):
    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]


def load(
    kind: Kind, files: Sequence[File], options: Options, *, progress: Progress, report: Callable[[Fault], None]
) -> Outcome:
    """Reports each invalid record's faults. Raises `Refusal` only before anything is stored."""
    check_options(kind, options)
    _check_circuit_names(files)
    if options.readmit and kind.readmitting:
        kind = replace(kind, records=kind.readmitting)
    with scratch_file() as scratch:
        work = _Load(kind, options, Spool(scratch, kind), progress, report)
        for number, file in enumerate(files):
            work.check(file, number, len(files))
        return work.finish()


def check_options(kind: Kind, options: Options) -> None:
    if kind.name not in switched_on():
        raise Refusal(f"Loading {kind.name} needs {kind.feature} among KINDRED_FEATURES.")
    for name in (*options.columns, *options.values):
        if name not in kind.records.fields:
            raise Refusal(f"{fields.quoted(name)} is not a field of {kind.name}: {', '.join(kind.records.fields)}.")
        if name in options.columns and name in options.values:
            raise Refusal(f"{name} is given by both --map and --set.")
    if options.full and kind.feed is None:
        raise Refusal("--full is for jobs and projects.")
    if options.readmit and kind.readmitting is None:
        raise Refusal("--readmit is for profiles.")
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, ValueError):
        raise Refusal(f"--encoding {fields.quoted(options.encoding)} is not a known encoding.") from None


def _check_circuit_names(files: Sequence[File]) -> None:
    names = Counter(path.name for path in {PurePath(file.name) for file in files} if path.suffix.lower() == ".cv")
    for name, count in names.items():
        if count > 1:
            raise Refusal(f"{count} files are called {name}, and a circuit's id is its file's name. Rename them.")


class _Load:
    def __init__(
        self, kind: Kind, options: Options, spool: Spool, progress: Progress, report: Callable[[Fault], None]
    ) -> None:
        self.kind, self.options, self.spool, self.progress, self.report = kind, options, spool, progress, report
        self.outcome = Outcome(kind.name)
        self.validator = RecordValidator(kind.records)
        self.mentioned: set[str] = set()  # what may be the ids of the invalid ones: a feed does not lack those
        self.advice: list[str] = []
        self.doubts: list[str] = []  # why the files may not be the whole feed

    def check(self, file: File, number: int, of: int) -> None:
        try:
            with file.open() as stream, opened(file.name, stream, self.options.encoding) as source:
                reader = Reader(source, self.kind, self.options)
                faulty = self._check_records(reader, file.name, number, of)
        except Refusal as refusal:
            raise Refusal(f"{file.name}: {refusal}") from None
        except OSError as error:
            raise Refusal(f"{file.name}: {error.strerror or error}.") from None
        self.outcome.ignored_columns |= dict.fromkeys(reader.ignored)
        if source.is_taken_for_windows_text:
            self.outcome.notes.append(f"{file.name} was read as Windows-1252. For another encoding, use --encoding.")
        lacking = [name for name in self.kind.records.fields if name in faulty and reader.lacks(name)]
        self.advice += [f"{file.name}: {reader.missing_column(name)}" for name in lacking]

    def _check_records(self, reader: Reader, name: str, number: int, of: int) -> set[str]:
        """Gives the fields at fault."""
        faulty: set[str] = set()
        last = None
        with closing(_batches(reader)) as batches:
            for batch in filter(None, batches):
                if last is None:
                    records = [row[1] for row in batch if not isinstance(row, Broken)]
                    self.advice += [f"{name}: {note}" for note in check_decimal_ids(records, self.kind)]
                last = batch[-1]
                faulty |= self._check_batch(batch, name, reader.contents.unit)
                self.progress(CHECKING, (number + reader.source.position / reader.source.size) / of)
        if last is None:
            self.doubts.append(f"{name} holds no {self.kind.name}. Fetch the file again.")
        else:
            self._check_ending(reader, last, name)
        return faulty

    def _check_ending(self, reader: Reader, last: tuple[int, Record] | Broken, name: str) -> None:
        ending = check_ending(reader, last, self.kind, full=self.options.full)
        doubt = f"{name} may be cut short: it stops in line {last[0]:,} with no line break."
        if ending != Ending.WHOLE:
            self.doubts.append(f"{doubt} {WAY_ON}")
        if ending == Ending.INVALID:
            self.advice.append(doubt)

    def _check_batch(self, batch: list[Any], name: str, unit: str) -> set[str]:
        """Spools the valid records, reports the others, and gives the fields at fault."""
        broken = [row for row in batch if isinstance(row, Broken)]
        readable = [row for row in batch if not isinstance(row, Broken)] if broken else batch
        records = self.validator.validate(readable)
        problems = sorted([*self.validator.errors, *(RecordError(*row[:3]) for row in broken)])
        self.validator.errors.clear()
        for position, field, cause in problems:
            self.report(Fault(name, f"{unit} {position}", field, cause))
        self.outcome.valid += len(records)
        self.outcome.invalid += len(batch) - len(records)
        self.spool.count(records)
        if self.options.full and problems:
            self._mention([*(raw.get("id") for _, raw in readable), *(cell for row in broken for cell in row.cells)])
        if not self.options.dry_run and (self.options.skip_invalid or not self.outcome.invalid):
            self.spool.keep(records)
        return {problem.field for problem in problems}

    def _mention(self, values: Iterable[Any]) -> None:
        for value in values:
            with suppress(fields.Invalid):
                self.mentioned.add(fields.identifier(value))

    def finish(self) -> Outcome:
        outcome, feed = self.outcome, self.kind.feed
        if outcome.invalid and not self.options.skip_invalid:
            count = f"{outcome.invalid:,} of {outcome.invalid + outcome.valid:,} records"
            verdict = f"Invalid: {count}. Mend them, or store the others with --skip-invalid."
            raise Refusal("\n".join([*self.advice, verdict]))
        outcome.notes += self.advice
        lacking = self._lacking(feed) if feed and self.options.full else []
        if self.options.dry_run:
            outcome.withdrawn = len(lacking)
            return outcome
        self._store()
        if feed:
            self._withdraw(feed, lacking)
        outcome.notes += self.kind.notes()
        if outcome.valid or lacking:
            for name in self.kind.recommenders:
                request_rebuild(name)
        return outcome

    def _lacking(self, feed: Feed) -> list[str]:
        listed = feed.listed()
        lacking = listed - self.spool.keys.keys() - self.mentioned
        size = len(self.spool.keys.keys() | (listed & self.mentioned))
        if lacking and self.doubts and not self.options.allow_shrink:
            loss = f"{len(lacking):,} of the {len(listed):,} listed {self.kind.name} would go."
            raise Refusal("\n".join([*self.doubts, f"{loss} If that is right, add --allow-shrink."]))
        if size < len(listed) * LEAST_FEED_SHARE and not self.options.allow_shrink:
            raise Refusal(
                f"The feed has shrunk sharply: it has {size:,} {self.kind.name} where {len(listed):,} are listed, "
                f"so {len(lacking):,} would go. If that is right, add --allow-shrink."
            )
        return sorted(lacking)

    def _withdraw(self, feed: Feed, refs: list[str]) -> None:
        for batch in sql.chunks(refs, self.kind.batch_size):
            self.outcome.withdrawn += atomically(partial(feed.withdraw, batch), throttled_transaction)

    def _store(self) -> None:
        tally = self.outcome.tally = SaveCounts()
        self.outcome.repeats = self.spool.keys.total() - len(self.spool.keys)
        if self.kind.prepare:
            for batch in self.spool.batches(BATCH_SIZE):
                atomically(partial(self.kind.prepare, batch), throttled_transaction)

        def commit(batch: list[Record]) -> tuple[SaveCounts, int]:
            return atomically(partial(self._save, batch), throttled_transaction)

        for saved, restored in saved_batches(
            commit, self.spool.batches(self.kind.batch_size), self.kind.independent_by
        ):
            tally.add(saved)
            self.outcome.restored += restored
            self.progress(STORING, self.spool.share_read)

    def _save(self, batch: list[Record]) -> tuple[SaveCounts, int]:
        """Also says how many records a full feed brought back."""
        saved, feed = self.kind.records.save(batch), self.kind.feed
        if feed is None:
            return saved, 0
        refs = [record["id"] for record in batch]
        feed.brought(refs)
        return saved, feed.restore(refs) if self.options.full else 0


def _batches(reader: Reader) -> Generator[list[Any], None, None]:
    batch, start = [], 0
    with closing(reader.records()) as records:
        for record in records:
            batch.append(record)
            # Asking for the position is a system call, so it is not done for every record.
            if len(batch) == BATCH_SIZE or (len(batch) % 8 == 0 and reader.source.position - start > _BATCH_BYTES):
                yield batch
                batch, start = [], reader.source.position
    yield batch
