"""The page on which an upload is seen, mapped and confirmed."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from core.records.days import Day
from core.records.markup import plain_text
from ingest import mappings, uploads
from ingest.errors import RowError
from ingest.forms import MappingForm
from ingest.importers import IMPORTERS
from ingest.models import Upload
from ingest.options import Options
from ingest.previews import Preview, Sample

_BAD_ROWS_SHOWN = 10
_MAX_CELL = 80


class BadRecord(NamedTuple):
    file: str
    name: str
    faults: list[RowError]


def by_record(errors: Iterable[RowError]) -> list[BadRecord]:
    """Each named as a spreadsheet shows it."""
    records = []
    for (file, place, row, title), faults in groupby(errors, lambda error: (*error[:2], error.row, error.title)):
        where = _("Row %(number)d") % {"number": row} if row else place.capitalize()
        records.append(BadRecord(file, f"{where}, “{title}”" if title else where, list(faults)))
    return records


def respond(request: HttpRequest, upload: Upload) -> dict[str, Any] | None:
    """The page's context, or None once a POST has been acted on."""
    sample, stored = Sample(upload), Options(**upload.options)
    preview = sample.preview(stored)
    form = MappingForm(request.POST or None, kind=upload.kind, options=stored, columns=preview.columns)
    if form.is_valid():
        options = form.options
        is_other_table = (options.sheet, options.encoding) != (stored.sheet, stored.encoding)
        if is_other_table:
            options = mappings.proposed(upload.kind, sample, replace(options, columns={}))
        if "HX-Request" in request.headers:
            preview = sample.preview(options)
        elif "_load" in request.POST and not is_other_table:
            if uploads.confirm(upload, options):
                mappings.remember(upload.kind, preview, options)
            return None
        else:
            uploads.revise(upload, options)
            return None
    return {"form": form, "preview": preview, **_sample(upload.kind, preview), "choices": _choices(form)}


def _choices(form: MappingForm) -> list[tuple[Any, str]]:
    """Each column's menu, and a few of its values."""
    examples = (dict.fromkeys(map(_cell, column.values[:3])) for column in form.columns.values())
    return [(form[name], " · ".join(values)) for name, values in zip(form.columns, examples, strict=True)]


def _sample(kind: str, preview: Preview) -> dict[str, Any]:
    def is_shown(field: str) -> bool:
        return any(record.get(field) not in (None, "", [], {}) for record in preview.records)

    fields = sorted(filter(is_shown, IMPORTERS[kind].kind.fields), key=lambda field: field == "description")
    bad, emptied = by_record(preview.errors), by_record(preview.warnings)
    return {
        "headings": fields,
        "rows": [[_cell(record.get(field), field) for field in fields] for record in preview.records],
        "bad_count": len(bad),
        "bad_records": bad[:_BAD_ROWS_SHOWN],
        "emptied_count": len(emptied),
        "emptied_records": emptied[:_BAD_ROWS_SHOWN],
    }


def _cell(value: Any, field: str = "") -> str:
    text = _words(value)
    text = plain_text(text) if field == "description" else text[: 10 * _MAX_CELL]
    printable = "".join(filter(str.isprintable, " ".join(text.split())[: 2 * _MAX_CELL]))
    return str(Truncator(printable).chars(_MAX_CELL))


def _words(value: Any) -> str:
    match value:
        case None:
            return ""
        case Day():
            return f"{value.day} {value:%b %Y}"
        case datetime():
            local = timezone.localtime(value) if value.tzinfo else value
            return f"{local.day} {local:%b %Y, %H:%M}"
        case float():
            return f"{value:.12g}"
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case list():
            return " | ".join(map(_words, value))
    return str(value)
