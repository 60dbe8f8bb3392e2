import threading

import pytest
from django.db import connection

from ingest.writers import save_batches

BATCHES = [[{"user": f"u{n % 40}", "n": n} for n in range(start, start + 50)] for start in range(0, 2_000, 50)]


@pytest.fixture(autouse=True)
def _a_database_with_many_writers(monkeypatch):
    monkeypatch.setattr(connection, "vendor", "postgresql")


def test_records_go_side_by_side_and_each_users_in_order():
    saved, threads = [], set()

    def save(batch):
        threads.add(threading.get_ident())
        saved.extend(batch)
        return len(batch)

    assert sum(save_batches(save, BATCHES, "user")) == 2_000
    assert len(threads) > 1
    assert [record["n"] for record in saved if record["user"] == "u7"] == list(range(7, 2_000, 40))


def test_nothing_of_a_users_is_stored_after_a_batch_of_theirs_failed():
    saved = []

    def save(batch):
        if {"user": "u7", "n": 407} in batch:
            raise OSError("full")
        saved.extend(batch)

    with pytest.raises(OSError, match="full"):
        list(save_batches(save, BATCHES, "user"))

    assert [record["n"] for record in saved if record["user"] == "u7"] == list(range(7, 400, 40))
