"""Loads files in two passes: check every record, then store them in batches.

Each batch is an idempotent transaction, so an interrupted load is simply run again.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import PurePath
from typing import IO, Any, NamedTuple, TypeVar

from core.db import sql
from core.db.retries import atomically
from core.db.throttle import throttled_transaction
from core.records import fields
from core.records.batch import BATCH_SIZE, Feed, Positioned, Record, RecordError, RecordValidator, SaveCounts
from ingest.decimal_ids import check_decimal_ids, check_respelt_ids
from ingest.errors import ErrorReport, IngestError
from ingest.files import BadRow, paging
from ingest.files.source import open_source, scratch_file
from ingest.importers import IMPORTERS, Importer, enabled_kinds
from ingest.options import Options
from ingest.reader import RecordReader
from ingest.row_errors import row_errors
from ingest.staging import StagingFile
from ingest.summary import Summary
from ingest.truncation import ADVICE, is_whole
from ingest.writers import save_batches
from jobs.duplicates import link_duplicates
from jobs.feed import LIFETIME, JobFeed
from jobs.models import MAX_SOURCE_NAME
from recommender.builds.pending import request_rebuild

# A full feed below this share of the listed records is probably incomplete.
MIN_FEED_SHARE = 0.5
# No colon, so that `NAME:ID` is read one way only.
_SOURCE_NAME = re.compile(r"\w([\w .-]*\w)?")

CHECKING, STORING = "checking", "storing"
Progress = Callable[[str, float], None]  # a stage, and the share of it that is done
Result = TypeVar("Result")


class File(NamedTuple):
    name: str
    open: Callable[[], IO[Any]]  # in binary mode


def load(kind: str, files: Sequence[File], options: Options, progress: Progress, report: ErrorReport) -> Summary:
    """Raises `IngestError` only before anything is stored."""
    check_options(kind, options)
    _check_circuit_names(files)
    importer = IMPORTERS[kind]
    if options.readmit and importer.readmit_kind:
        importer = replace(importer, kind=importer.readmit_kind)
    jobs = JobFeed(options.source)
    if kind == "jobs":
        importer = replace(importer, kind=jobs.kind, feed=jobs.feed, get_stored=jobs.stored)
    with scratch_file() as scratch:
        loader = _Loader(importer, options, scratch, progress, report)
        for number, file in enumerate(files):
            loader.check(file, number, len(files))
        summary = loader.finish()
    summary.changes = dict(jobs.changes)
    if jobs.overruled:
        summary.notes.append(f"Jobs that keep an admin's edits: {len(jobs.overruled):,}.")
    if kind == "jobs" and not options.dry_run:
        link_duplicates()
    return summary


def check_source_name(name: str) -> None:
    if len(name) > MAX_SOURCE_NAME or not _SOURCE_NAME.fullmatch(name):
        raise IngestError(
            f"A source's name is up to {MAX_SOURCE_NAME} letters and digits, "
            "which may have spaces, dots and dashes between them."
        )


def check_options(kind: str, options: Options) -> None:
    importer = IMPORTERS[kind]
    if kind not in enabled_kinds():
        raise IngestError(f"Loading {kind} needs {importer.feature} among KINDRED_FEATURES.")
    for name in (*options.columns, *options.values):
        if name not in importer.kind.fields:
            known = ", ".join(importer.kind.fields)
            raise IngestError(f"{fields.quoted(name)} is not a field of {kind}: {known}.")
        if name in options.columns and name in options.values:
            raise IngestError(f"{name} is given by both --map and --set.")
    if options.full and importer.feed is None:
        raise IngestError("--full is for jobs and projects.")
    if options.source:
        if kind != "jobs":
            raise IngestError("--source is for jobs.")
        check_source_name(options.source)
    if options.readmit and importer.readmit_kind is None:
        raise IngestError("--readmit is for profiles.")
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, ValueError):
        raise IngestError(f"--encoding {fields.quoted(options.encoding)} is not a known encoding.") from None


def _check_circuit_names(files: Sequence[File]) -> None:
    paths = {PurePath(file.name) for file in files}
    names = Counter(path.name for path in paths if path.suffix.lower() == ".cv")
    for name, count in names.items():
        if count > 1:
            raise IngestError(f"{count} files are called {name}, and a circuit's id is its file's name. Rename them.")


class _Loader:
    def __init__(
        self, importer: Importer, options: Options, scratch: IO[bytes], progress: Progress, report: ErrorReport
    ) -> None:
        self.importer, self.kind, self.options = importer, importer.kind, options
        self.progress, self.report = progress, report
        self.staging = StagingFile(scratch, importer)
        self.summary = Summary(self.kind.name)
        self.validator = RecordValidator(self.kind)
        self.skipped_ids: set[str] = set()  # a full feed does not lack these
        self.advice: list[str] = []
        self.incomplete_reasons: list[str] = []  # why the files may not be the whole feed
        self.stated_total = 0  # the most records that a file says its feed has
        self.has_last_page = False  # whether any file leaves unsaid that more follow
        self.latest_only = False  # whether a file holds only its latest records
        self.lifetime: timedelta | None = None  # of the present file's records

    def check(self, file: File, number: int, file_count: int) -> None:
        name, encoding = file.name, self.options.encoding
        try:
            with file.open() as stream, open_source(name, stream, encoding) as source:
                reader = RecordReader(source, self.importer, self.options)
                self._note_format(reader, name)
                bad_fields = self._check_records(reader, name, number, file_count)
        except IngestError as error:
            raise IngestError(f"{name}: {error}") from None
        except OSError as error:
            raise IngestError(f"{name}: {error.strerror or error}.") from None
        self.stated_total = max(self.stated_total, paging.stated_total(reader.file.envelope))
        self.has_last_page |= not paging.says_more(reader.file.envelope)
        self.summary.ignored_columns |= dict.fromkeys(reader.ignored)
        if source.encoding == "cp1252" and not encoding:  # nearly any bytes decode so
            self.summary.notes.append(f"{name} was read as Windows-1252. For another encoding, use --encoding.")
        for field in self.kind.fields:
            if field in bad_fields and (advice := reader.advice(field)):
                self.advice.append(f"{name}: {advice}")

    def _note_format(self, reader: RecordReader, name: str) -> None:
        self.lifetime = None
        if reader.file.latest_only and self.kind.name == "jobs":
            days = self.options.lifetime_days
            self.lifetime = timedelta(days=days)
            if not self.latest_only:
                self.summary.notes.append(
                    f"{name} holds only its latest jobs, so none is closed for being absent. "
                    f"One with no expiry stays open for {days} days."
                )
            self.latest_only = True

    def _check_records(self, reader: RecordReader, name: str, number: int, file_count: int) -> set[str]:
        """Returns the fields that have errors."""
        bad_fields: set[str] = set()
        last = None
        with closing(reader.batches()) as batches:
            for batch in batches:
                if last is None:
                    records = [row[1] for row in batch if not isinstance(row, BadRow)]
                    notes = check_decimal_ids(records, self.importer)
                    self.advice += [f"{name}: {note}" for note in notes]
                last = batch[-1]
                errors, warnings = self._check_batch(batch)
                for error in row_errors(name, reader, batch, errors):
                    self.report.add(error)
                    bad_fields.add(error.field)
                for warning in row_errors(name, reader, batch, warnings):
                    self.summary.add_warning(warning)
                done = number + reader.source.position / reader.source.size
                self.progress(CHECKING, done / file_count)
        if last is None:
            self.incomplete_reasons.append(f"{name} holds no {self.kind.name}. Fetch the file again.")
        elif reader.file.unit == "line" and not (reader.file.has_end_tag or reader.source.ends_with(b"\r\n")):
            self._check_ending(reader, last, name)
        return bad_fields

    def _check_ending(self, reader: RecordReader, last: Positioned | BadRow, name: str) -> None:
        if self.options.store_incomplete and self.options.allow_shrink:
            return  # nobody here can end a fetched file with a line break
        doubt = f"{name} may be cut short: it stops in line {last[0]:,} with no line break."
        valid = [] if isinstance(last, BadRow) else RecordValidator(self.kind).validate([last])
        if not valid:
            self.advice.append(doubt)
        if not valid or not is_whole(reader, last[0], valid[0], full=self.options.full):
            self.incomplete_reasons.append(f"{doubt} {ADVICE}")

    def _check_batch(self, batch: list[Any]) -> tuple[list[Any], list[RecordError]]:
        """Stages the valid records. Returns the others' errors, and the warnings."""
        bad_rows = [row for row in batch if isinstance(row, BadRow)]
        readable = [row for row in batch if not isinstance(row, BadRow)]
        records = self.validator.validate(readable)
        errors = sorted([*self.validator.errors, *(row[:3] for row in bad_rows)])
        self.validator.errors.clear()
        warnings, self.validator.warnings = self.validator.warnings, []
        self.summary.valid += len(records)
        self.summary.invalid += len(batch) - len(records)
        if self.options.full and errors:
            self._note_ids(raw.get("id") for _, raw in readable)
            self._note_ids(cell for row in bad_rows for cell in row.cells)
            if any(not raw.get("id") for _, raw in readable):
                self.incomplete_reasons.append("A record has no id, so it may be one of those that are missing.")
        if self.lifetime:
            records = [record | {LIFETIME: self.lifetime} for record in records]
        will_fail = self.summary.invalid > 0 and not self.options.skip_invalid
        self.staging.add(records, keys_only=self.options.dry_run or will_fail)
        return errors, warnings

    def _note_ids(self, values: Iterable[Any]) -> None:
        for value in values:
            with suppress(fields.Invalid):
                self.skipped_ids.add(fields.identifier(value))

    def finish(self) -> Summary:
        summary, feed = self.summary, self.importer.feed
        if summary.invalid and not self.options.skip_invalid:
            count = f"{summary.invalid:,} of {summary.invalid + summary.valid:,} records"
            verdict = f"Invalid: {count}. Mend them, or store the others with --skip-invalid."
            raise IngestError("\n".join([*self.advice, verdict]))
        summary.notes += self.advice
        if lack := self._missing_pages():
            self.incomplete_reasons.append(lack)
        missing = self._missing_from(feed) if feed and self.options.full and not self.latest_only else []
        if lack and self.options.full and not summary.spared:
            summary.notes.append(lack)
        if self.options.dry_run:
            summary.withdrawn = len(missing)
            return summary
        self._store()
        if feed:
            for refs in sql.chunks(missing, self.importer.batch_size):
                summary.withdrawn += _commit(feed.withdraw, refs)
        summary.notes += self.importer.notes()
        if summary.changed or (summary.valid and not self.options.source):
            for name in self.importer.recommenders:
                request_rebuild(name)
        return summary

    def _missing_pages(self) -> str:
        """How the feed says that it has pages that were not read, if it does."""
        count, total = self.summary.valid + self.summary.invalid, self.stated_total
        if total > count:
            return f"The feed says that it has {total:,} {self.kind.name}, and only {count:,} were read."
        return "" if self.has_last_page or total else "The feed says that it has more pages than were read."

    def _missing_from(self, feed: Feed) -> list[str]:
        """The listed ids that the files lack. Raises if the feed seems incomplete."""
        listed, loaded = feed.listed(), self.staging.keys.keys()
        missing = sorted(listed - loaded - self.skipped_ids)
        if self.options.allow_shrink or not missing:
            return missing
        check_respelt_ids(missing, loaded - listed)
        size = len(loaded | (listed & self.skipped_ids))
        doubt = self._why_incomplete(size, len(listed), len(missing))
        if not doubt:
            return missing
        if not self.options.store_incomplete:
            raise IngestError(f"{doubt} If that is right, add --allow-shrink.")
        self.summary.spared = len(missing)
        self.summary.notes.insert(0, f"{doubt} None was closed.")
        return []

    def _why_incomplete(self, size: int, listed: int, missing: int) -> str:
        if self.options.store_incomplete and self.summary.invalid > self.summary.valid:
            self.incomplete_reasons.append("Most of its records are invalid.")
        if self.incomplete_reasons:
            loss = f"{missing:,} of the {listed:,} listed {self.kind.name} would go."
            return "\n".join([*dict.fromkeys(self.incomplete_reasons), loss])
        if size < listed * MIN_FEED_SHARE:
            return (
                f"The feed has shrunk sharply: it has {size:,} {self.kind.name} where "
                f"{listed:,} are listed, so {missing:,} would go."
            )
        return ""

    def _store(self) -> None:
        importer, staging = self.importer, self.staging
        counts = self.summary.counts = SaveCounts()
        self.summary.repeats = staging.keys.total() - len(staging.keys)
        if importer.prepare:
            for batch in staging.batches(BATCH_SIZE):
                _commit(importer.prepare, batch)
        save = partial(_commit, self._save)
        batches = staging.batches(importer.batch_size)
        for saved, restored in save_batches(save, batches, importer.partition_by):
            counts.add(saved)
            self.summary.restored += restored
            self.progress(STORING, staging.fraction_read)

    def _save(self, batch: list[Record]) -> tuple[SaveCounts, int]:
        """Also says how many records a full feed brought back."""
        saved, feed = self.kind.save(batch), self.importer.feed
        if feed is None:
            return saved, 0
        refs = [record["id"] for record in batch]
        feed.brought(refs)
        return saved, feed.restore(refs) if self.options.full else 0


def _commit(write: Callable[[Any], Result], batch: list[Any]) -> Result:
    return atomically(partial(write, batch), throttled_transaction)
