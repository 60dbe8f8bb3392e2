import os
import shutil
from importlib import import_module

import pytest
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from accounts.keys import issue_key
from accounts.models import ApiKey
from config import mail
from core.cache import ProcessCache
from core.encoder import site_encoder
from jobs.places import gazetteer
from tests.support.api import Api
from tests.support.instance import Instance
from tests.support.mail import MailServer
from tests.support.needs import lacking
from tests.support.site import PERSON

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _loaded_admin():
    """The URLs load the admin, and some tests walk its pages before they ask for any."""
    import_module("config.urls")


@pytest.fixture(autouse=True, scope="session")
def _gazetteer():
    """A machine's first run writes it here, and not in the middle of a test."""
    gazetteer.prepare()


@pytest.fixture(autouse=True)
def _fresh_process_state(request):
    """Each test has a database of its own, so nothing that a process holds may carry over."""
    ProcessCache.forget_all()
    if {"transactional_db", "live_server"} & set(request.fixturenames):
        request.getfixturevalue("transactional_db")
        yield
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM accounts_cache")
    else:
        yield


@pytest.fixture
def api(db):
    return Api(issue_key(ApiKey(name="tests")))


@pytest.fixture
def encoder(db, settings):
    """Turns the default encoder on. The first use on a machine fetches it."""
    settings.KINDRED_ENCODER = settings.DEFAULT_ENCODER
    return site_encoder() or lacking(f"the encoder {settings.KINDRED_ENCODER}, from the hub")


@pytest.fixture
def mail_server(request, tmp_path, settings, monkeypatch):
    """A real one, which this process sends through. A parameter gives `MailServer` its options."""
    server = MailServer(tmp_path, **getattr(request, "param", {}))
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    for name, value in (mail.server() | {"KINDRED_HAS_MAIL": True}).items():
        setattr(settings, name, value)
    yield server
    server.close()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium on the PATH")
    # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, live_server):
    """A browser tab whose relative addresses lead to a live server on the test's database."""
    context = browser.new_context(base_url=live_server.url, user_agent=PERSON)
    context.set_default_timeout(20_000)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def migrated_instance(tmp_path_factory):
    made = Instance(tmp_path_factory.mktemp("migrated"))
    yield made
    made.close()


@pytest.fixture
def instance(tmp_path, migrated_instance):
    """A migrated, empty instance with an API key. Nothing runs until the test starts it."""
    made = Instance(tmp_path, migrated_instance)
    yield made
    made.close()
