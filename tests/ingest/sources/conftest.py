from dataclasses import replace

import pytest

from ingest.sources import download, runs
from ingest.sources.models import JobSource
from ingest.sources.sync import sync
from jobs.models import Job
from tests.support.feeds import Network


@pytest.fixture(autouse=True)
def network(monkeypatch):
    made = Network(monkeypatch)
    yield made
    made.close()


@pytest.fixture(autouse=True)
def limit(monkeypatch):
    """Sets limits of fetching. Retries do not wait."""

    def set_limits(**values):
        monkeypatch.setattr(download, "LIMITS", replace(download.LIMITS, **values))

    set_limits(backoff_seconds=0)
    return set_limits


@pytest.fixture
def server(network, settings):
    settings.KINDRED_SOURCE_HOSTS = ["127.0.0.1"]
    return network.server()


@pytest.fixture
def fetch(db):
    """Fetches a source, which it first makes or changes, and gives the stored run."""

    def run(address=None, name="acme", **values):
        values |= {"address": address} if address else {}
        source = JobSource.objects.update_or_create(name=name, defaults=values)[0]
        with runs.lease(source):
            return source.runs.get(pk=sync(source).pk)

    return run


@pytest.fixture
def open_ids(db):
    return lambda: sorted(Job.objects.open().values_list("ref", flat=True))
