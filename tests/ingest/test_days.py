"""A date without a time is that whole day in the site's time zone, however it is written."""

import io
import json
from datetime import UTC, date, datetime

import openpyxl
import pytest

from jobs.models import Event, Job

# 9 January 2031 in Los Angeles.
START, END = datetime(2031, 1, 9, 8, tzinfo=UTC), datetime(2031, 1, 10, 7, 59, 59, 999_999, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _los_angeles(settings):
    settings.TIME_ZONE = "America/Los_Angeles"


def dates():
    return Job.objects.values_list("posted_at", "expires_at").get()


def workbook(cell):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "title", "posted_at", "expires_at"])
    book.active.append(["j", "Cook", cell, cell])
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "day",
    [
        *("2031-01-09", "20310109", "2031/1/9", "09/01/2031", "9 January 2031", "Thu Jan 9 2031", "47857", "47857.0"),
        *("9/1/2031 0:00", "9/1/31 12:00 AM", "09-Jan-2031 00:00:00"),
    ],
)
def test_every_spelling_of_a_date_is_the_whole_day(ingest, day):
    text = f"id,title,posted_at,expires_at\nj,Cook,{day},{day}\n"
    ingest("jobs", text, "--date-order", "dmy")

    assert dates() == (START, END)
    assert "1 unchanged" in ingest("jobs", text, "--date-order", "dmy").out


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2031-01-09T00:00:00Z", 0),
        ("2031-01-09 00:00", 0),
        ("9 January 2031 12 am UTC", 0),
        ("9/1/2031 0:00 +00:00", 0),
        ("9 January 2031 12 pm", 12),
        ("1925683200", 0),
        ("47857.25", 6),
    ],
)
def test_a_stated_time_is_kept_even_at_midnight(ingest, text, hour):
    ingest("jobs", f"id,title,posted_at,expires_at\nj,Cook,{text},{text}\n", "--date-order", "dmy")

    assert dates() == (datetime(2031, 1, 9, hour, tzinfo=UTC),) * 2


def test_a_workbooks_date_cell_is_the_whole_day_and_its_time_cell_is_not(ingest):
    ingest("jobs", workbook(date(2031, 1, 9)), name="jobs.xlsx")
    assert dates() == (START, END)

    ingest("jobs", workbook(datetime.fromisoformat("2031-01-09 17:30")), name="jobs.xlsx")
    assert dates() == (datetime(2031, 1, 9, 17, 30, tzinfo=UTC),) * 2


def test_json_and_the_set_option_give_whole_days(ingest):
    record = {"id": "j", "title": "Cook", "posted_at": "2031-01-09"}
    ingest("jobs", json.dumps(record), "--set", "expires_at=9 Jan 2031", name="jobs.json")

    assert dates() == (START, END)


@pytest.mark.parametrize("day", ["2024-05-17", "17 May 2024", "45429", "5/17/2024 0:00"])
def test_ids_from_content_and_event_keys_are_those_of_the_first_release(ingest, day):
    ingest("jobs", f"title,posted_at\nCook,{day}\n")
    assert Job.objects.get().ref == "e21ec436afb686bd857d"

    ingest("events", f"user,kind,job,at\nann,view,e21ec436afb686bd857d,{day}\n")

    event = Event.objects.get()
    assert (event.key.hex, event.at) == ("4d94de3809046682bc3cef25659c2799", datetime(2024, 5, 17, 7, tzinfo=UTC))


def test_the_summary_counts_scheduled_jobs_and_an_emptied_date_posts_one(ingest):
    said = ingest("jobs", "id,title,posted_at\nj1,Cook,2999-01-01\nj2,Chef,2020-01-01\n")
    assert "posted_at is in the future: 1 of the site's jobs" in said.out

    said = ingest("jobs", "id,title,posted_at\nj1,Cook,\nj2,Chef,\n")

    assert ("1 updated, 1 unchanged" in said.out, "future" in said.out) == (True, False)
    assert Job.objects.open().count() == 2
