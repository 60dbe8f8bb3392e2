from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.records.fields import Invalid, amount, moment, names
from ingest.errors import IngestError
from ingest.parsers.dates import DateParser
from ingest.parsers.lists import ListParser
from ingest.parsers.numbers import NumberParser
from jobs.models import Job
from jobs.records import job_records


def dates(*column, order=""):
    read = DateParser("at", lambda: column, order)
    return [moment(read(cell)) for cell in column]


def numbers(*column, decimal="", comma_separated=False):
    read = NumberParser("pay", lambda: column, decimal, comma_separated=comma_separated, whole=False)
    return [amount(read(cell)) for cell in column]


def lists(*column):
    read = ListParser(lambda: column, commas_in_names=False)
    return [names(10)(read(cell)) for cell in column]


@pytest.mark.parametrize(
    "text",
    ["17/05/2024", "5/17/2024", "17.05.2024", "17. 5. 2024", "2024/5/17", "17 May 2024", "May 17th, 2024", "5/17/24",
     "17-May-24", "20240517", "45429", 45429, date(2024, 5, 17), "２０２４-０５-１７"],
)  # fmt: skip
def test_day_in_any_spelling(text):
    assert dates(text) == [datetime(2024, 5, 17, tzinfo=UTC)]


@pytest.mark.parametrize(
    "text",
    ["2024-05-17 14:30:00 UTC", "2024-05-17T20:00+0530", "5/17/2024 2:30 PM", "17.05.2024 14:30", "45429.604166667",
     "Fri, 17 May 2024 14:30:00 GMT", "Fri May 17 2024 16:30:00 GMT+0200 (Central European Summer Time)",
     "1715956200", 1715956200000, "20240517T143000Z", "20240517143000", "2024-05-17 16:30:00 +0200"],
)  # fmt: skip
def test_time_in_any_spelling(text):
    assert dates(text) == [datetime(2024, 5, 17, 14, 30, tzinfo=UTC)]


@pytest.mark.parametrize(
    "text", ["May 2024", "17 May", "2024", "14:30", "Friday", "soon", "31/02/2024", "2024-17-05", "2024-05-17 9:00 CST"]
)
def test_date_that_leaves_something_to_guess_is_invalid(text):
    with pytest.raises(Invalid):
        dates(text)


@pytest.mark.parametrize("text", ["01 02 2024", "01\\02\\2024", "010224", "1/2/3"])
def test_bare_numbers_are_never_given_an_order_silently(text):
    with pytest.raises((Invalid, IngestError)):
        dates(text)


def test_one_telling_date_settles_its_column():
    assert dates("01/02/2024", "13/02/2024")[0].month == 2
    assert dates("01/02/2024", "02/13/2024")[0].month == 1
    assert dates("03/03/2024")[0].month == 3
    with pytest.raises(IngestError, match="mixes"):
        dates("13/02/2024", "02/13/2024")
    with pytest.raises(IngestError, match="--date-order ymd"):
        dates("24/05/17")
    with pytest.raises(Invalid, match="day first"):
        dates("02/13/2024", order="dmy")


def test_column_that_fits_day_first_and_month_first_is_refused_until_the_option_settles_it(ingest):
    text = "id,title,Posted At\nj1,Nurse,01/02/2024\nj2,Chef,03/04/2024\n"
    said = ingest.refused("jobs", text, "--skip-invalid")
    assert "'Posted At'" in said
    assert "--date-order dmy" in said
    ingest("jobs", text, "--date-order", "dmy")
    assert Job.objects.get(ref="j1").posted_at == datetime(2024, 2, 1, tzinfo=UTC)


def test_reading_ahead_to_settle_a_column_loses_no_row(ingest):
    rows = "".join(f"{n},Nurse,01/02/2024\n" for n in range(700))
    ingest("jobs", f"id,title,posted_at\n{rows}z,Chef,02/13/2024\n")
    assert Job.objects.filter(posted_at=datetime(2024, 1, 2, tzinfo=UTC)).count() == 700


@pytest.mark.parametrize(
    "text",
    ["12500", "12500.0", "12500.000", "1.25e4", "12,500.00", "12.500,00", "12 500", "12\u202f500,0", "12’500",
     "$12,500.00", "12500 €", "USD 12500", "12.5k", "１２５００"],
)  # fmt: skip
def test_number_in_any_spelling(text):
    assert numbers(text) == [12500]


@pytest.mark.parametrize("text", ["about 5", "5 kg", "-5", "1,2,3", "3000-4000", "#DIV/0!", "inf", "²", "$"])
def test_text_that_is_not_one_number_is_invalid(text):
    with pytest.raises(Invalid):
        numbers(text)


def test_three_digits_after_a_mark_are_settled_by_the_file_or_the_option():
    assert numbers("1.234", "12,5") == [1234, 12.5]
    assert numbers("1.234", "12.5") == [1.234, 12.5]
    assert numbers("1,234", "12,34,567") == [1234, 1234567]
    assert numbers("1,234", comma_separated=True) == [1234]
    assert numbers("1.234", decimal="comma") == [1234]
    with pytest.raises(IngestError, match=r"'pay'.*1234 \(--decimal comma\)"):
        numbers("1.234", comma_separated=True)


def test_words_for_a_missing_number_or_date_are_empty(ingest):
    ingest("jobs", "id,title,salary_min,salary_max,expires_at\nj1,NULL,N/A,NaN,NULL\n")
    assert Job.objects.values_list("title", "salary_min", "salary_max", "expires_at").get() == ("NULL", *[None] * 3)


@pytest.mark.parametrize(
    "cell",
    ["SQL, Python", "SQL; Python", "['SQL', 'Python']", '["SQL","Python"]', "SQL | Python", "SQL\nPython",
     "[SQL, Python]", '{SQL,"Python"}', "['SQL' 'Python']", "SQL, Python, sql,"],
)  # fmt: skip
def test_skills_cell_gives_two_skills(ingest, cell):
    quoted = cell.replace('"', '""')
    ingest("jobs", f'id,title,skills\nj1,Analyst,"{quoted}"\n')
    assert job_records([Job.objects.get()])[0]["skills"] == ["SQL", "Python"]


def test_comma_is_part_of_a_name_in_a_column_with_bars_in_brackets_and_beside_semicolons():
    assert lists("Health, Safety", "A|B") == [["Health, Safety"], ["A", "B"]]
    assert lists("Office (Word, Excel), SQL") == [["Office (Word, Excel)", "SQL"]]
    assert lists("Health, Safety; SQL") == [["Health, Safety", "SQL"]]
    assert lists("[]", "[24]7 chat") == [[], ["[24]7 chat"]]


def test_comma_is_part_of_a_place(ingest, django_user_model):
    ingest("profiles", 'id,location\nu1,"Portland, OR; Leeds"\nu2,"Portland, ME"\n')
    places = django_user_model.objects.order_by("ref").values_list("locations", flat=True)
    assert list(places) == [["Portland, OR", "Leeds"], ["Portland, ME"]]


@given(st.lists(st.text(), max_size=4))
def test_python_list_gives_its_items(items):
    assert ListParser(list, commas_in_names=False)(repr(items)) == items


@given(st.dates(date(1970, 1, 1), date(2999, 1, 1)), st.sampled_from(["dmy", "mdy"]), st.sampled_from("/.-"))
def test_date_comes_back_in_the_order_given(day, order, mark):
    text = mark.join({"d": str(day.day), "m": str(day.month), "y": str(day.year)}[unit] for unit in order)
    assert dates(text, order=order)[0].date() == day


@given(st.text("0123456789 ,.:/-+[]{}'\"\\\0ekTZMay", max_size=24))
def test_any_cell_gives_a_value_or_a_cause(cell):
    for read in (dates, numbers, lists):
        try:
            assert len(read(cell)) == 1
        except (Invalid, IngestError) as cause:
            assert str(cause)  # noqa: PT017
