"""Tells a file's format by how it starts, since exports are often misnamed."""

import re
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from ingest.columns import ColumnMapper
from ingest.errors import IngestError
from ingest.files import BadRow, ParsedFile
from ingest.files.delimited import read_delimited
from ingest.files.json_records import json_lines_rows, json_next_page, json_rows
from ingest.files.linked_data import is_posting, read_page
from ingest.files.source import Source
from ingest.files.xml_records import declared_encoding, read_xml
from ingest.publishers import Format
from ingest.publishers.formats import FORMATS, INDEED, JOB_POSTING

_ZIP = b"PK\x03\x04"
_UNSUPPORTED = {b"\xd0\xcf\x11\xe0": "an old Excel file or a workbook with a password", b"%PDF": "a PDF"}
_FORMATS = "Kindred reads CSV, XLSX, JSON, JSON Lines and, for jobs, XML."
_WEB_PAGE = re.compile(
    r"(?:\s++|<\?xml[^>]*+>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|script|meta|title|h1|div|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BAD_ROWS_PASSED = 100


def parse_file(source: Source, mapper: ColumnMapper) -> ParsedFile:
    """Also tells the mapper of a publisher's format."""
    file = _parse(source, mapper)
    known = _format_of(file) if mapper.kind_name == "jobs" else None
    if known is None:
        return file
    mapper.use(known)
    return file._replace(format=known.name, latest_only=known.latest_only)


def _parse(source: Source, mapper: ColumnMapper) -> ParsedFile:
    signature = source.head(4)
    if signature == _ZIP:
        from ingest.files.workbooks import read_workbook  # openpyxl is slow to import

        return read_workbook(source, mapper)
    if signature in _UNSUPPORTED:
        raise IngestError(f"It is {_UNSUPPORTED[signature]}. {_FORMATS}")
    source.encoding = source.encoding or declared_encoding(source)
    with source.text() as text:
        start = text.read(10_000)
    if not start.strip() and source.size < 10_000:
        raise IngestError("It is empty.")
    if "\0" in start[:20]:
        raise IngestError(f"It is not text, or it is UTF-16 that needs --encoding utf-16-le or utf-16-be. {_FORMATS}")
    opening = "".join(start.split())[:2]
    if opening.startswith("<"):
        if mapper.kind_name != "jobs":
            raise IngestError(f"It is XML or a web page. {_FORMATS}")
        return read_page(source) if _WEB_PAGE.match(start) else read_xml(source)
    if source.suffix in (".jsonl", ".ndjson") and opening[:1] != "[":
        return ParsedFile(partial(json_lines_rows, source, mapper), "line")
    if source.suffix in (".json", ".cv") or opening in ('{"', "[{", "[]"):
        following = partial(json_next_page, source, mapper)
        envelope: dict[str, Any] = {}
        rows = partial(json_rows, source, mapper, envelope)
        return ParsedFile(rows, "index", next_page=following, envelope=envelope)
    return read_delimited(source, mapper)


def _format_of(file: ParsedFile) -> Format | None:
    """By the root of its XML, by its header, or by its first record."""
    if file.format:
        return FORMATS[file.format]
    if file.header is not None:
        return next((known for known in FORMATS.values() if known.is_spreadsheet and known.fits(file.header)), None)
    with closing(file.rows()) as rows:
        for row in islice(rows, _BAD_ROWS_PASSED):
            if not isinstance(row, BadRow):
                _, columns, cells = row
                if is_posting(dict(zip(columns, cells, strict=True))):
                    return JOB_POSTING
                if file.has_end_tag and "referencenumber" in columns:
                    return INDEED
                return next((known for known in FORMATS.values() if known.fits(columns)), None)
    return None
