import io
import itertools
from typing import NamedTuple

import pytest
from django.core.management import CommandError, call_command


class Said(NamedTuple):
    out: str
    err: str


class Ingest:
    """Runs the command on files that it writes from text or bytes."""

    def __init__(self, folder):
        self.folder, self._numbers = folder, itertools.count()

    def file(self, content, name="data.csv"):
        path = self.folder / str(next(self._numbers)) / name
        path.parent.mkdir()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def run(self, *arguments):
        out, self._err = io.StringIO(), io.StringIO()
        call_command("ingest", *arguments, stdout=out, stderr=self._err)
        return Said(out.getvalue(), self._err.getvalue())

    def __call__(self, kind, content, *options, name="data.csv"):
        return self.run(kind, self.file(content, name), *options)

    def refused(self, kind, content, *options, name="data.csv"):
        """All that standard error would show."""
        with pytest.raises(CommandError) as error:
            self(kind, content, *options, name=name)
        return self._err.getvalue() + str(error.value)


@pytest.fixture
def ingest(db, tmp_path, monkeypatch):
    # It reads every migration, which takes longer than these loads. Tests with real processes run it.
    monkeypatch.setattr("ingest.management.commands.ingest.require_migrated", lambda: None)
    return Ingest(tmp_path)
