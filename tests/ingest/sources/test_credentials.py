import io
import json
import logging
from base64 import b64encode

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client

from ingest.sources import schedule
from ingest.sources.models import JobSource, Run
from tests.support.feeds import jobs_json, redirect, reply
from tests.support.forms import form_on
from tests.support.traffic import staff

BASIC = b64encode(b"ann:pass/w0rd").decode()
SECRETS = ("w0rd", "path-k3y", "query-k3y", "header-k3y", BASIC)
PATH = "/path-k3y/jobs?token=query-k3y-that-is-so-long-that-an-error-quotes-only-the-start-of-it"
HEADER = "X-Api-Key: header-k3y"
ADD = "/admin/sources/jobsource/add/"

pytestmark = pytest.mark.django_db


def with_password(address):
    return address.replace("//", "//ann:pass%2Fw0rd@")


def leaked(*texts):
    return [secret for secret in SECRETS for text in texts if secret in str(text)]


def echo_in_rows(handler):
    values = [handler.path, handler.headers["Authorization"], handler.headers["X-Api-Key"], "pass/w0rd"]
    reply(json.dumps([{"id": n, "title": "Vet", "url": value} for n, value in enumerate(values)]))(handler)


def echo_as_columns(handler):
    reply(json.dumps({handler.headers["X-Api-Key"]: 1, handler.path: 2}))(handler)


def echo_in_status(handler):
    handler.wfile.write(f"HTTP/1.0 403 {handler.path}\r\nnot a header\r\n\r\n".encode())


def echo_as_garbage(handler):
    handler.wfile.write(f"{handler.path}\r\n".encode())


@pytest.mark.parametrize(
    "answer", [jobs_json(1), redirect(PATH), echo_in_rows, echo_as_columns, echo_in_status, echo_as_garbage, "crash"]
)
def test_credentials_are_sent_and_never_shown(server, caplog, monkeypatch, answer):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr("ingest.management.commands.sync.require_migrated", lambda: None)
    address = with_password(server.serve(PATH, answer))
    if answer == "crash":
        monkeypatch.setattr("ingest.sources.pages.parse_file", lambda *_: {}[address])
    boss = staff("all")
    added = boss.post(ADD, form_on(boss.get(ADD)) | {"secret_address": address, "secret_header": HEADER}, follow=True)
    assert schedule.fetch_next()
    said = io.StringIO()
    try:
        call_command("sync", stdout=said, stderr=said)
    except CommandError as error:
        said.write(str(error))

    headers = server.requests[0].headers
    assert (headers["Authorization"], headers["X-Api-Key"]) == (f"Basic {BASIC}", "header-k3y")
    source = JobSource.objects.get()
    paths = ["", "sources/jobsource/"]
    paths += [f"sources/jobsource/{source.pk}/{page}/" for page in ("runs", "change", "history", "delete")]
    shown = [boss.get(f"/admin/{path}") for path in paths]
    assert {page.status_code for page in shown} == {200}
    stored = list(Run.objects.values()), list(LogEntry.objects.values())
    assert Run.objects.count() == 2
    assert leaked(added.text, said.getvalue(), caplog.text, stored, *(page.text for page in shown)) == []


def test_credentials_go_to_no_other_origin(fetch, server, network):
    other = network.server()
    second = other.serve("/second", jobs_json(2))
    server.serve("/moved", reply(jobs_json(1), Link=f"<{second}>; rel=next"))
    back = other.serve("/away", redirect(f"http://127.0.0.1:{server.port}/moved"))
    assert "2 created" in fetch(with_password(server.serve(PATH, redirect(back))), header=HEADER).message
    assert [request.headers["X-Api-Key"] for request in server.requests] == ["header-k3y"] * 2
    assert len(other.requests) == 2
    assert leaked(*(f"{request.path} {request.headers}" for request in other.requests)) == []


def test_a_refused_form_does_not_send_them_back():
    boss = staff("all")
    sent = {"secret_address": f"https://feeds.example{PATH}", "secret_header": HEADER, "name": "a:b"}
    refused = boss.post(ADD, form_on(boss.get(ADD)) | sent)
    assert "Paste it again" in refused.text
    assert leaked(refused.text) == []


def test_a_form_whose_session_ended_does_not_keep_them():
    Client().post(ADD, {"secret_address": f"https://feeds.example{PATH}", "secret_header": HEADER, "name": "Acme"})
    draft = Session.objects.get().get_decoded()["drafts"][ADD]
    assert draft["values"] == {"name": ["Acme"]}


def test_an_edit_keeps_them_but_cannot_send_them_to_another_host():
    source = JobSource.objects.create(name="acme", address=f"https://feeds.example{PATH}", header=HEADER)
    boss, page = staff("all"), f"/admin/sources/jobsource/{source.pk}/change/"

    def after(**changes):
        boss.post(page, form_on(boss.get(page)) | changes)
        return JobSource.objects.values_list("address", "header", "minutes").get()

    assert after(minutes=15) == (source.address, HEADER, 15)
    assert after(secret_address="https://other.example/") == (source.address, HEADER, 15)
    assert after(secret_address="https://feeds.example/new") == ("https://feeds.example/new", HEADER, 15)
    assert after(secret_address="https://other.example/", remove_header="on") == ("https://other.example/", "", 15)
    assert after(remove_address="on") == ("", "", 15)
