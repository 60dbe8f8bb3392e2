"""Tells a file's format by how it starts, since exports are often misnamed."""

from ingest.columns import Columns
from ingest.files.delimited import read_delimited
from ingest.files.documents import read_json, read_json_lines
from ingest.files.rows import Contents
from ingest.files.source import Source
from ingest.options import Refusal

_ZIP = b"PK\x03\x04"
_NOT_READ = {b"\xd0\xcf\x11\xe0": "an old Excel file or a workbook with a password", b"%PDF": "a PDF"}
_FORMATS = "Kindred reads CSV, XLSX, JSON and JSON Lines."


def read_contents(source: Source, columns: Columns, kind: str) -> Contents:
    signature = source.head(4)
    if signature == _ZIP:
        from ingest.files.workbooks import read_workbook  # openpyxl is slow to import

        return read_workbook(source, columns, kind)
    if signature in _NOT_READ:
        raise Refusal(f"It is {_NOT_READ[signature]}. {_FORMATS}")
    with source.text() as text:
        start = text.read(10_000)
    if not start.strip() and source.size < 10_000:
        raise Refusal("It is empty.")
    if "\0" in start[:20]:
        raise Refusal(f"It is not text, or it is UTF-16 that needs --encoding utf-16-le or utf-16-be. {_FORMATS}")
    opening = "".join(start.split())[:2]
    if source.suffix in (".jsonl", ".ndjson") and opening[:1] != "[":
        return read_json_lines(source, columns, kind)
    if source.suffix in (".json", ".cv") or opening in ('{"', "[{", "[]"):
        return read_json(source, columns, kind)
    if opening.startswith("<"):
        raise Refusal(f"It is XML or a web page. {_FORMATS}")
    return read_delimited(source, columns)
