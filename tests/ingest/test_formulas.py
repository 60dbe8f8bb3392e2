import io
import zipfile
from datetime import UTC, datetime

import pytest

from jobs.models import Job
from tests.ingest.test_files import workbook

HEADER = ["id", "title", "salary_min", "expires_at", "status", "Notes"]
ENDED = datetime(2020, 1, 31, 12, tzinfo=UTC)
ROW = ["j1", "Nurse", 2500, "2020-01-31T12:00Z", "closed", "x"]
PLACEHOLDER = 987654


def with_cell(column, cell, *, calculated=True):
    """A workbook whose second row has this XML for a cell's type and content, as programs other than openpyxl write."""
    row = [PLACEHOLDER if letter == column else value for letter, value in zip("ABCDEF", ROW, strict=True)]
    old = zipfile.ZipFile(io.BytesIO(workbook(Jobs=[HEADER, row, ["j2", "Cook"]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode().replace(f't="n"><v>{PLACEHOLDER}</v>', cell)
            new.writestr(name, xml.replace('fullCalcOnLoad="1"', "") if calculated else xml)
    return file.getvalue()


def stored():
    return list(Job.objects.order_by("ref").values_list(*["ref", *HEADER[1:5]]))


@pytest.fixture(autouse=True)
def before(ingest):
    ingest("jobs", workbook(Jobs=[HEADER, ROW]))
    assert stored() == [("j1", "Nurse", 2500, ENDED, "closed")]
    return stored()


@pytest.mark.parametrize("column", "ABCDE")
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("><f>Z1</f><v></v>", "has a formula with no saved value"),
        ('t="str"><f>Z1</f>', "has a formula with no saved value"),
        ('><f t="shared" si="0"/>', "has a formula with no saved value"),
        ('t="e"><f>Z1</f><v>#REF!</v>', "holds the error '#REF!'"),
        ('t="e"><v>#N/A</v>', "holds the error '#N/A'"),
        ('t="e"><v>#BLOCKED!</v>', "holds the error '#BLOCKED!'"),
        ('t="inlineStr"><is><t>#DIV/0!</t></is>', "holds the error '#DIV/0!'"),
    ],
)
def test_a_cell_with_no_known_value_is_refused_by_name_and_changes_nothing(ingest, before, column, cell, cause):
    field = HEADER["ABCDE".index(column)]
    assert f"row 2: {field} in cell {column}2 {cause}" in ingest.refused("jobs", with_cell(column, cell))
    assert stored() == before


def test_formulas_as_openpyxl_writes_them_are_refused(ingest):
    said = ingest.refused("jobs", workbook(Jobs=[["Vacancies", "=TODAY()"], HEADER, ["j1", "Nurse", "=50*50"]]))
    assert "salary_min in cell C3 has a formula with no saved value. Open the workbook" in said


def test_a_formulas_zero_counts_only_if_the_workbook_was_calculated(ingest):
    zero = "><f>Z1</f><v>0</v>"
    assert "cell B2 has a formula with no saved value" in ingest.refused("jobs", with_cell("B", zero, calculated=False))
    ingest("jobs", with_cell("B", zero))
    assert stored()[0][1] == "0"


@pytest.mark.parametrize(
    ("cell", "pay"), [("><f>Z1</f><v>3000</v>", 3000), ('t="str"><f>""</f><v></v>', None), ('s="0">', None)]
)
def test_a_saved_value_is_read_even_if_it_is_empty(ingest, cell, pay):
    ingest("jobs", with_cell("C", cell))
    assert stored()[0][2] == pay


def test_errors_in_a_column_that_is_not_read_do_no_harm(ingest, before):
    ingest("jobs", workbook(Jobs=[HEADER, [*ROW[:5], "#REF!"], [*[None] * 5, "=A3"]]))
    assert stored() == before


def test_a_header_with_an_unknown_name_is_refused(ingest):
    assert "In its header, cell C1 has a formula" in ingest.refused("jobs", workbook(Jobs=[["id", "title", "=Z1"]]))


def test_a_full_feed_that_skips_a_bad_row_closes_no_job(ingest):
    rows = [["j2", "Cook"], ["j3", "Baker"], ["j4", "Welder"]]
    ingest("jobs", workbook(Jobs=[HEADER[:2], *rows]), "--full")
    ingest("jobs", workbook(Jobs=[HEADER[:2], ["j2", "#REF!"], *rows[1:]]), "--full", "--skip-invalid")
    lost_id = workbook(Jobs=[HEADER[:2], ["#REF!", "Cook"], *rows[1:]])
    assert "The id of row 2 is not known: id in cell A2" in ingest.refused("jobs", lost_id, "--full", "--skip-invalid")
    assert sorted(Job.objects.open().values_list("title", flat=True)) == ["Baker", "Cook", "Welder"]


@pytest.mark.parametrize("field", ["salary_min", "expires_at", "company", "skills"])
@pytest.mark.parametrize("error", ["#N/A", "#REF!"])
def test_an_error_exported_to_csv_clears_nothing(ingest, before, field, error):
    assert f"line 2: {field} holds the error '{error}'" in ingest.refused(
        "jobs", f"id,title,{field}\nj1,Nurse,{error}\n"
    )
    assert stored() == before


def test_only_a_csv_cell_that_is_read_and_is_wholly_an_error_is_refused(ingest, before):
    text = "id,title,Notes\nj1,#REF!,\n#REF!,#N/A,\nj9,Mender of #REF!,#N/A\n"
    assert "line 3: id holds the error '#REF!'" in ingest.refused("jobs", text)
    assert "The id of line 3 is not known" in ingest.refused("jobs", text, "--full", "--skip-invalid")
    assert "In its header, a cell holds the error '#REF!'" in ingest.refused("jobs", "id,#REF!\nj1,Cook\n")

    ingest("jobs", text, "--skip-invalid")

    titles = dict(Job.objects.values_list("ref", "title"))
    assert (titles["j1"], titles["j9"]) == ("Nurse", "Mender of #REF!")
    assert "#REF!" not in titles
