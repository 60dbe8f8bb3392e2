"""Tells a file's format by how it starts, since exports are often misnamed."""

from functools import partial

from ingest.columns import ColumnMapper
from ingest.errors import IngestError
from ingest.files import ParsedFile
from ingest.files.delimited import read_delimited
from ingest.files.json_records import json_lines_rows, json_rows
from ingest.files.source import Source

_ZIP = b"PK\x03\x04"
_UNSUPPORTED = {b"\xd0\xcf\x11\xe0": "an old Excel file or a workbook with a password", b"%PDF": "a PDF"}
_FORMATS = "Kindred reads CSV, XLSX, JSON and JSON Lines."


def parse_file(source: Source, mapper: ColumnMapper) -> ParsedFile:
    signature = source.head(4)
    if signature == _ZIP:
        from ingest.files.workbooks import read_workbook  # openpyxl is slow to import

        return read_workbook(source, mapper)
    if signature in _UNSUPPORTED:
        raise IngestError(f"It is {_UNSUPPORTED[signature]}. {_FORMATS}")
    with source.text() as text:
        start = text.read(10_000)
    if not start.strip() and source.size < 10_000:
        raise IngestError("It is empty.")
    if "\0" in start[:20]:
        raise IngestError(f"It is not text, or it is UTF-16 that needs --encoding utf-16-le or utf-16-be. {_FORMATS}")
    opening = "".join(start.split())[:2]
    if source.suffix in (".jsonl", ".ndjson") and opening[:1] != "[":
        return ParsedFile(partial(json_lines_rows, source, mapper), "line")
    if source.suffix in (".json", ".cv") or opening in ('{"', "[{", "[]"):
        return ParsedFile(partial(json_rows, source, mapper), "index")
    if opening.startswith("<"):
        raise IngestError(f"It is XML or a web page. {_FORMATS}")
    return read_delimited(source, mapper)
