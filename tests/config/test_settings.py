import os
import re
import runpy
from pathlib import Path
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured


@pytest.fixture
def read(monkeypatch, tmp_path):
    """Reads the settings afresh, with these variables."""

    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(Path(__file__).parents[2] / "config" / "settings.py"))

    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ):  # reading a .env file sets variables
        yield read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KINDRED_MIN_SKILLS", "five"),
        ("KINDRED_WEB_WORKERS", "0"),
        ("KINDRED_TIME_ZONE", "London"),
        ("KINDRED_FEATURES", "pages"),
        ("DATABASE_URL", "postgres://localhost:port/kindred"),
        ("EMAIL_URL", "smtp://localhost:port"),
        ("EMAIL_URL", "mail.example.com"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:pass/word@localhost/0"),
        ("REDIS_URL", "redis://localhost/0?ssl=true"),
        ("REDIS_URL", "rediss://localhost/0?ssl_cert_reqs=yes"),
        ("KINDRED_STORAGE", "gs://bucket/builds"),
        ("KINDRED_URL", "jobs.example.com"),
        ("KINDRED_URL", "https://[jobs.example.com"),
        ("KINDRED_URL", "https://example.com/jobs"),
        ("KINDRED_URL", "https://example.com?jobs"),
        ("KINDRED_URL", "https://user@example.com"),
    ],
)
def test_wrong_variable_is_refused_by_name(read, name, value):
    with pytest.raises(ImproperlyConfigured, match=name):
        read(**{name: value})


def test_empty_variable_takes_its_default(read):
    found = read(KINDRED_MIN_SKILLS="", KINDRED_SALARY_PERIOD="", KINDRED_TIME_ZONE="")

    assert (found["KINDRED_MIN_SKILLS"], found["KINDRED_SALARY_PERIOD"], found["TIME_ZONE"]) == (5, "month", "UTC")


def test_values_are_taken_as_people_write_them(read):
    found = read(SECRET_KEY="$tarts-with-a-dollar", KINDRED_HOSTS="one.example, two.example")

    assert found["SECRET_KEY"] == "$tarts-with-a-dollar"
    assert found["ALLOWED_HOSTS"][-2:] == ["one.example", "two.example"]


def test_env_file_is_read_as_people_save_it_and_yields_to_the_environment(read):
    lines = "KINDRED_SITE_NAME=Café jobs\r\n  # Money\r\n KINDRED_CURRENCY = 'GBP' \r\nKINDRED_MIN_SKILLS=2\r\n"
    Path(".env").write_text(lines, "utf-8-sig")

    found = read(KINDRED_MIN_SKILLS="3")

    assert [found[f"KINDRED_{name}"] for name in ("SITE_NAME", "CURRENCY", "MIN_SKILLS")] == ["Café jobs", "GBP", 3]


def test_env_file_that_cannot_be_read_is_refused_rather_than_passed_over(read):
    Path(".env").write_text("KINDRED_SITE_NAME=Jobs", "utf-16")

    with pytest.raises(ImproperlyConfigured, match=r"\.env cannot be read: it is not UTF-8"):
        read()


@pytest.mark.parametrize(
    ("value", "expected"),
    [("Jobs # shown on pages", "Jobs"), ("'Jobs #1' #shown on pages", "Jobs #1"), (" # none yet", "Kindred")],
)
def test_comment_after_a_value_is_no_part_of_it(read, value, expected):
    Path(".env").write_text(f"# KINDRED_CURRENCY=GBP # unused\nKINDRED_SITE_NAME={value}\n")

    assert read()["KINDRED_SITE_NAME"] == expected


def test_env_file_expands_nothing_and_its_last_value_wins(read):
    Path(".env").write_text("SECRET_KEY=old\nexport SECRET_KEY=$a${HOME}\\n'b\n")

    assert read()["SECRET_KEY"] == "$a${HOME}\\n'b"


def test_env_line_that_cannot_be_read_is_refused_without_its_secret(read):
    Path(".env").write_text("KINDRED_CURRENCY=GBP\nSECRET_KEY='hush\n")

    with pytest.raises(ImproperlyConfigured, match="line 2: expected NAME=value") as error:
        read()
    assert "hush" not in str(error.value)


def test_hash_sign_within_a_word_or_quotes_is_part_of_the_value(read):
    Path(".env").write_text("KINDRED_SITE_NAME='Jobs #1'\nSECRET_KEY=a#b\n")

    found = read()

    assert (found["KINDRED_SITE_NAME"], found["SECRET_KEY"]) == ("Jobs #1", "a#b")


def test_defaults_are_safe(read, tmp_path):
    one, another = (read(KINDRED_HOME=str(tmp_path / name), SECRET_KEY="") for name in ("one", "another"))

    assert (one["DEBUG"], one["ALLOWED_HOSTS"]) == (False, ["localhost", "127.0.0.1", "[::1]"])
    assert one["SECRET_KEY"] != another["SECRET_KEY"]


def test_manual_lists_exactly_the_variables_that_are_read():
    root = Path(__file__).parents[2]
    readers = r'(?:text|items|parsed|address|whole_number|country|env\.bool)\("(\w+)"'

    assert set(re.findall(readers, "".join(map(Path.read_text, root.glob("config/*.py"))))) == set(
        re.findall(r"^\| `(\w+)`", (root / "docs/settings.md").read_text(), re.MULTILINE)
    )
