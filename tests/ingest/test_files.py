import gzip
import io
import json
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest import limits
from ingest.errors import IngestError
from ingest.files.source import open_source
from ingest.importers import IMPORTERS
from ingest.options import Options
from ingest.reader import RecordReader
from jobs.models import Job
from jobs.records import job_records

PLAIN = "id,title,skills,salary_min,posted_at\n007,Café manager,SQL|Python,2500,2024-05-17\nj2,Nurse,,,2024-05-18\n"
RECORDS = [
    {"id": "007", "title": "Café manager", "skills": ["SQL", "Python"], "salary_min": 2500, "posted_at": "2024-05-17"},
    {"id": "j2", "title": "Nurse", "skills": [], "salary_min": None, "posted_at": "2024-05-18"},
]
STORED = [
    ("007", "Café manager", ["SQL", "Python"], 2500, datetime(2024, 5, 17, tzinfo=UTC)),
    ("j2", "Nurse", [], None, datetime(2024, 5, 18, tzinfo=UTC)),
]
HEADER = ["id", "title", "skills", "salary_min", "posted_at"]
CELLS = [["007", "Café manager", "SQL|Python", 2500, date(2024, 5, 17)], ["j2", "Nurse", None, None, 45430]]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def stored():
    return [tuple(job[name] for name in HEADER) for job in job_records(list(Job.objects.order_by("ref")))]


def read(content, name, kind="jobs"):
    with open_source(name, io.BytesIO(content), "") as source:
        return [row for batch in RecordReader(source, IMPORTERS[kind], Options()).batches() for row in batch]


SAME = {
    "plain.csv": PLAIN,
    "byte-order mark.csv": PLAIN.encode("utf-8-sig"),
    "utf-16.txt": PLAIN.replace(",", "\t").encode("utf-16"),
    "windows.csv": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac.csv": PLAIN.replace("\n", "\r"),
    "accents apart.csv": PLAIN.replace("é", "e\u0301"),
    "semicolons.csv": PLAIN.replace(",", ";"),
    "told to excel.csv": "sep=;\n" + PLAIN.replace(",", ";"),
    "spaces.csv": PLAIN.replace(",", " , "),
    "headers as words.csv": PLAIN.replace("id,title,skills,salary_min", "Job ID,Title,SKILLS,salaryMin"),
    "title above.csv": 'Vacancies; "all", May\nTitle,Weekly export\n\n' + PLAIN,
    "empty rows.csv": PLAIN.replace("\n", "\n\n,,,,\n  \n"),
    "index column.csv": "".join(f"{n or ''},{line}\n" for n, line in enumerate(PLAIN.splitlines())),
    "trailing separator.csv": PLAIN.replace("\n", ",\n"),
    "joined exports.csv": "{0}\n{1}\n{0}\n{2}".format(*PLAIN.splitlines()),
    "joined exports with marks.csv": "\ufeff{0}\n{1}\n\ufeff{0}\n{2}".format(*PLAIN.splitlines()),
    "packed.CSV.GZ": gzip.compress(PLAIN.encode()),
    "array.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "reply.json": json.dumps({"next": None, "results": RECORDS}),
    "by kind.json": json.dumps({"jobs": RECORDS}),
    "from pandas.json": json.dumps(RECORDS).replace("null", "NaN"),
    "lines.jsonl.gz": gzip.compress(f"\n{LINES}\n".encode("utf-8-sig")),
    "lines misnamed.json": LINES,
    "no ending": LINES,
    "book.xlsx": workbook(Notes=[["Read me"]], May=[["Vacancies"], [], HEADER, CELLS[0], [], CELLS[1]]),
    "joined exports.xlsx": workbook(May=[HEADER, CELLS[0], HEADER, CELLS[1]]),
    "sheet named by kind.xlsx": workbook(Old=[HEADER, ["x", "y"]], Jobs=[HEADER, *CELLS]),
}


@pytest.mark.parametrize("name", SAME)
def test_file_gives_the_same_records_however_it_was_saved(ingest, name):
    said = ingest("jobs", SAME[name], name=name)
    assert stored() == STORED
    assert "Ignored" not in said.out


@pytest.mark.parametrize("extra", [{"results": []}, {"results": [{"id": "j1"}]}, {"scopes": ["jobs"]}])
def test_record_with_a_field_named_like_a_wrapper_is_still_a_record(extra):
    search = {"user": "ann", "kind": "search", "query": "cook"}

    assert read(json.dumps(search | extra).encode(), "log.jsonl", "events") == [(1, search)]


def test_windows_text_is_announced_and_another_encoding_can_be_named(ingest):
    content = "id,title\nj1,Медсестра\n".encode("cp1251")
    assert "read as Windows-1252" in ingest("jobs", content, "--dry-run").out
    ingest("jobs", content, "--encoding", "cp1251")
    assert Job.objects.get().title == "Медсестра"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff"), min_size=1))
def test_utf_8_is_never_taken_for_another_encoding(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        with open_source("a.csv", io.BytesIO(text.encode(encoding)), "") as source, source.text() as decoded:
            assert decoded.read() == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("sample", range(100, 104))
def test_encoding_is_found_from_a_sample_that_ends_within_a_character(monkeypatch, encoding, sample):
    monkeypatch.setattr("ingest.files.source._SAMPLE_BYTES", sample)
    assert read(f"id,title\nj1,{'护' * 100}".encode(encoding), "a.csv") == [(2, {"id": "j1", "title": "护" * 100})]


def test_stray_byte_after_the_sample_names_the_option(ingest, monkeypatch):
    monkeypatch.setattr("ingest.files.source._SAMPLE_BYTES", 20)
    assert "--encoding" in ingest.refused("jobs", PLAIN.encode("cp1252"))


def test_workbook_with_two_likely_sheets_needs_a_choice(ingest):
    content = workbook(May=[HEADER, *CELLS], June=[HEADER, ["x", "y"]])
    assert "The sheets May, June could each hold jobs. Choose one with --sheet" in ingest.refused("jobs", content)
    assert "Its sheets are: May, June" in ingest.refused("jobs", content, "--sheet", "July")
    ingest("jobs", content, "--sheet", "may")
    assert stored() == STORED


def test_workbook_is_read_again_in_the_middle_to_settle_its_dates(ingest):
    rows = [[n, "Nurse", None, None, "01/02/2024"] for n in range(600)] + [["z", "Chef", None, None, "13/02/2024"]]
    ingest("jobs", workbook(May=[HEADER, *rows]))
    assert Job.objects.filter(posted_at=datetime(2024, 2, 1, tzinfo=UTC)).count() == 600


def test_errors_name_a_workbooks_row_and_an_arrays_index(ingest):
    assert "row 4: title is required" in ingest.refused("jobs", workbook(May=[["Jobs"], HEADER, [], ["j1"]]))
    assert "index 2: record must be an object" in ingest.refused("jobs", json.dumps([*RECORDS, 7]), name="a.json")


@pytest.mark.parametrize("block", [1, 7, 1000])
@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("NaN", None),
        ('"say \\"NaN\\",] \\\\"', 'say "NaN",] \\'),
        ('"raw\n\tbreak"', "raw\n\tbreak"),
        ("18446744073709551615", "18446744073709551615"),
        ("0.12345678901234567890123", 0.12345678901234568),
        ('"\\ud83d\\ude00"', "😀"),
    ],
)
def test_json_is_read_as_programs_write_it(monkeypatch, block, written, value):
    monkeypatch.setattr(limits, "MB", block)
    content = f'[{{"id": "j1", "title": {written}}},\n]'
    assert read(content.encode(), "a.json") == [(0, {"id": "j1", "title": value})]


@pytest.mark.parametrize("half", [0xD83D, 0xDE00])
def test_half_of_a_character_spoils_only_its_own_json_record(ingest, half):
    content = json.dumps([{"id": "x", "title": f"Cook {chr(half)} x"}, *RECORDS])
    said = ingest("jobs", content, "--skip-invalid", name="a.json")
    assert "index 0: title holds a NUL or half of a Unicode character" in said.err
    assert stored() == STORED


@pytest.mark.parametrize("title", ["£9", "Niño", "Gestão", "½ day", "“Nurse” – €5"])
def test_short_windows_text_is_not_taken_for_another_code_page(title):
    assert read(f"id,title\nj1,{title}\n".encode("cp1252"), "a.csv") == [(2, {"id": "j1", "title": title})]


@pytest.mark.parametrize("last", [RECORDS, RECORDS[0], {"data": RECORDS}])
def test_json_that_is_cut_anywhere_is_refused(last):
    first, text = json.dumps(RECORDS[1]), json.dumps(last)
    for end in range(1, len(text)):
        with pytest.raises(IngestError, match="not valid JSON at line 2"):
            read(f"{first}\n{text[:end]}".encode(), "a.json")


def test_bad_json_line_can_be_skipped(ingest):
    said = ingest("jobs", '{"id": "x", "ti\n' + LINES, "--skip-invalid", name="a.jsonl")
    assert "line 1: record is not valid JSON" in said.err
    assert stored() == STORED


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


BROKEN = {
    "empty.csv": ("", "It is empty"),
    "open quote.csv": ('id,title\nj1,Nurse\nj2,"Chef\nj3,Vet\n', "line 3 has a double quote that is not closed"),
    "short row.csv": ("id,title,company\nj1,Nur", "line 2: record has 2 cells, and the header has 3"),
    "twins.csv": ("id,title,title\nj1,a,b\n", "2 columns are called 'title'"),
    "no mark.csv": (PLAIN.encode("utf-16-le"), "--encoding utf-16-le"),
    "binary.csv": (b"\x81\x8d\x8f", "not text in UTF-8"),
    "cut short.csv.gz": (gzip.compress(PLAIN.encode())[:-12], "damaged or cut short"),
    "cut short.json": (json.dumps(RECORDS)[:-1], "where the file ends"),
    "comma.json": ('[\n{"id": 1}\n{"id": 2}]', "not valid JSON at line 3"),
    "feed.xml": ("<?xml version='1.0'?><jobs/>", "It is XML"),
    "old.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel file"),
    "archive.xlsx": (zipped(a="b"), "not an XLSX workbook"),
    "wide.csv": ("id,title" + ",x" * 2000, "more than 2,000 columns"),
    "deep.json": ("[" * 100_000, "nested more than 64 levels"),
    "deep.jsonl": ('{"id": ' + "[" * 64 + "]" * 64 + "}", "nested more than 64 levels"),
    "long number.json": ('[{"title": "a", "id": ' + "9" * 5000 + "}]", "id has 5,000 characters"),
    "escape.json": ('[{"title": "a\nb"},\n{"title": "' + "é" * 50 + '\\x"}]', "not valid JSON at line 3"),
    "open string.json": ('{"id": 1, "title": "a"} "' + '\\"' * 100_000, "where the file ends"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_file_is_refused_with_its_cause(ingest, name):
    content, cause = BROKEN[name]
    assert cause in ingest.refused("jobs", content, name=name)
    assert not Job.objects.exists()


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped(sheet=content)])
def test_file_that_unpacks_to_a_huge_one_is_refused(ingest, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_AT_ANY_RATIO", limits.MB)
    assert "more than 200 times its size" in ingest.refused("jobs", pack(b"\n" * 3 * limits.MB))


def test_file_past_the_size_limit_is_refused_unread(ingest):
    path = ingest.file(PLAIN)
    with open(path, "r+b") as file:  # noqa: PTH123
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "more than 4,000 MB" in ingest.refused("jobs", PLAIN, path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,title\nj1," + "x" * 150, "cell of more than 100 characters"),
        ("a.csv", "id,title\nj1," + '"x\n",' * 100, "line 2 is longer than 200 characters"),
        ("a.jsonl", '\n{"title": "' + "x" * 300 + '"}', "line 2 is longer than 200 characters"),
        ("a.json", '[\n{"title": "' + "x" * 300, "line 2 is longer than 200 characters"),
    ],
)
def test_oversized_cell_or_record_is_refused(ingest, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "MAX_CELL_CHARACTERS", 100)
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 200)
    assert cause in ingest.refused("jobs", content, name=name)


@given(st.lists(st.text(), min_size=1, max_size=8), st.integers(1, 40), st.sampled_from([None, 2]))
def test_json_array_is_read_alike_wherever_the_buffer_ends(queries, block, indent):
    records = [{"user": -1.5e-7, "kind": "view", "job": None, "query": query} for query in queries]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MB", block)
        assert read(json.dumps(records, indent=indent).encode(), "a.json", "events") == list(enumerate(records))


@settings(max_examples=400)
@given(st.sampled_from(sorted(SAME)), st.integers(0, 6000), st.integers(0, 5), st.binary(max_size=5))
def test_damaged_file_is_read_or_refused_and_never_crashes(name, place, cut, inserted):
    content = SAME[name].encode() if isinstance(SAME[name], str) else SAME[name]
    place %= len(content)
    try:
        positions = [row[0] for row in read(content[:place] + inserted + content[place + cut :], name)]
    except IngestError as error:
        assert str(error).endswith(".")  # noqa: PT017
    else:
        assert positions == sorted(positions)
