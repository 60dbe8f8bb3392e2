"""The mapping that an upload starts with: the one that was confirmed last time, or else a guess."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ingest.importers import IMPORTERS
from ingest.models import SavedMapping
from ingest.options import Options
from ingest.paths import name_key, root_key
from ingest.previews import Column, Preview, Sample
from ingest.proposals import propose
from ingest.sources.models import JobSource

# Not --set: another employer's file may have the same columns.
_SAVED_OPTIONS = "columns", "date_order", "decimal"


def proposed(kind: str, sample: Sample, given: Options) -> Options:
    """The given options, with a mapping for what they leave open."""
    source = JobSource.objects.named(given.source) if given.source else None
    options = source.options(given) if source else given
    preview = sample.preview(options)
    if not preview.columns:
        return options
    saved = SavedMapping.objects.filter(kind=kind, signature=_signature(preview)).first()
    if saved and (source is None or not source.mapping):
        return _with_saved(options, saved)
    # A source's file may have lost a column since its mapping was made.
    names = {key for column in preview.columns for key in (name_key(column.name), root_key(column.name))}
    present = {
        field: path
        for field, path in options.columns.items()
        if not path or field in given.columns or names & {name_key(path), root_key(path)}
    }
    options = replace(options, columns=present)
    if preview.format or (saved and source):
        return options
    return replace(options, columns=_guesses(kind, preview, options) | present)


def _with_saved(options: Options, saved: SavedMapping) -> Options:
    taken = set(options.columns.values())
    columns = {
        field: column
        for field, column in saved.options["columns"].items()
        if field not in options.values and column not in taken
    }
    return replace(
        options,
        columns=columns | dict(options.columns),
        date_order=options.date_order or saved.options["date_order"],
        decimal=options.decimal or saved.options["decimal"],
    )


def _guesses(kind: str, preview: Preview, options: Options) -> dict[str, str]:
    settled = {*options.values, *options.columns}
    settled |= {field for column in preview.columns if not _holds_objects(column) for field in column.fields}
    unsettled = [field for field in IMPORTERS[kind].kind.fields if field not in settled]
    free = {column.name: column for column in preview.columns if column.is_ignored}
    guesses = propose(kind, unsettled, list(free))
    if "id" in guesses and _has_repeats(free[guesses["id"]]):  # records would be merged
        del guesses["id"]
    return guesses


def _holds_objects(column: Column) -> bool:
    return any(isinstance(value, dict) for value in column.values)


def _has_repeats(column: Column) -> bool:
    return len(set(map(str, column.values))) < len(column.values)


def chosen(columns: Sequence[Column], choices: Mapping[str, list[str]]) -> dict[str, str]:
    """The least `--map` that gives each column the fields that were chosen for it, by its name."""
    mapping = {field: "" for column in columns for field in column.automatic}
    for column in columns:
        fields = choices[column.name]
        if set(fields) <= set(column.automatic):
            rivals = {field for other in columns if other is not column for field in other.automatic}
            for field in set(fields) - rivals:
                del mapping[field]
            fields = [field for field in fields if field in rivals]
        mapping |= dict.fromkeys(fields, column.name)
    return mapping


def remember(kind: str, preview: Preview, options: Options) -> None:
    """For the next file with these columns, and for the next from its source."""
    if preview.columns:
        values = {name: getattr(options, name) for name in _SAVED_OPTIONS}
        SavedMapping.objects.update_or_create(kind=kind, signature=_signature(preview), defaults={"options": values})
    if options.source and not options.dry_run:
        source = JobSource.objects.obtain(options.source)
        source.remember(options)


def _signature(preview: Preview) -> str:
    """Equal for files with the same columns, in any order."""
    keys = sorted({root_key(column.name) for column in preview.columns})
    return hashlib.blake2b("\n".join(keys).encode(errors="replace"), digest_size=16).hexdigest()
