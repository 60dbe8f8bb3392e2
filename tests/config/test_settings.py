import runpy
from pathlib import Path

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
    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KINDRED_MIN_SKILLS", "five"),
        ("KINDRED_WEB_WORKERS", "0"),
        ("KINDRED_TIME_ZONE", "London"),
        ("KINDRED_FEATURES", "pages"),
        ("DATABASE_URL", "postgres://localhost:port/kindred"),
        ("EMAIL_URL", "smtp://localhost:port"),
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
