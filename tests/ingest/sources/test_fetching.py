import gzip
import json
import time
from datetime import timedelta
from email.utils import formatdate

import pytest
import trustme
from django.utils import timezone

from ingest.sources import download, pages
from ingest.sources.boards import feed_address, suggested_name
from ingest.sources.models import JobSource
from jobs.models import Job
from tests.support.feeds import cut_short, hang, jobs_json, redirect, reply, trickle

FOUR = ["acme:1", "acme:2", "acme:3", "acme:4"]
HEAD = b"HTTP/1.1 200 OK\r\n"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n"
ROWS = b"id,title\n1,Post 1\n2,Post 2\n3,Post 3\n"


def raw(content):
    return lambda handler: handler.wfile.write(content)


def chunk(content):
    return b"%x\r\n%s\r\n" % (len(content), content)


def page(body, following):
    return reply(body, Link=f'</feed>; rel="first", <{following}>; rel="next"')


@pytest.fixture
def loaded(fetch, server):
    """A source with four jobs, whose feed is at /feed."""
    assert fetch(server.serve("/feed", jobs_json(1, 2, 3, 4))).status == "done"
    server.requests.clear()


def test_a_run_says_what_changed(fetch, server, loaded, open_ids):
    server.serve("/feed", jobs_json(1, 2, 3, 5).replace("Post 2", "Cook"))
    run = fetch()
    assert run.message.startswith("Jobs: 1 created, 1 updated, 2 unchanged, 1 closed.")
    assert run.changes == {
        "created": [["acme:5", "Post 5"]],
        "updated": [["acme:2", "Cook"]],
        "closed": [["acme:4", "Post 4"]],
    }
    server.serve("/feed", jobs_json(1, 2, 3, 4, 5))
    assert fetch().changes["reopened"] == [["acme:4", "Post 4"]]
    assert open_ids() == [*FOUR, "acme:5"]


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (reply(status=500), "answered 500 Internal Server Error"),
        (reply(status=404), "Check the address"),
        (reply(status=401), "Check its credentials"),
        (reply(status=204), "answered 204"),
        (reply(status=304), "answered 304"),
        (reply(ROWS, status=206), "answered 206"),
        (reply(""), "It is empty"),
        (reply("<html><body>Back soon</body></html>", Content_Type="text/html"), "The feed: "),
        (reply('{"error": "quota used up"}'), "The feed: "),
        (reply(ROWS, Content_Length=len(ROWS) + 9), "cut short"),
        (raw(CHUNKED + chunk(ROWS)), "cut short"),
        (reply(jobs_json(1, 2, 3, 4)[:-30], Content_Length=None), "The feed: "),
        (reply(b"\x1f\x8bnonsense", Content_Encoding="gzip"), "damaged"),
        (raw(b"SSH-2.0\r\n"), "is not HTTP"),
        (redirect("/feed"), "redirects more than 5 times"),
        (redirect("http://[nowhere"), "not valid"),
    ],
)
def test_a_failed_fetch_closes_nothing_and_says_why(fetch, server, loaded, open_ids, settings, failure, said):
    server.serve("/feed", failure)
    run = fetch()
    assert (run.status, open_ids()) == ("failed", FOUR)
    assert said in run.message
    assert not list((settings.KINDRED_HOME / "fetching").iterdir())


def test_a_host_that_cannot_be_reached_is_named(fetch, network):
    assert "The name gone.example could not be resolved" in fetch("http://gone.example/").message
    network.names["gone.example"] = ["93.184.215.99"]
    assert "No connection could be made to gone.example" in fetch().message


def test_the_next_of_a_hosts_addresses_is_tried(fetch, network):
    network.public_server("feeds.example").serve("/", jobs_json(1))
    network.names["feeds.example"].insert(0, "93.184.215.99")
    assert fetch("http://feeds.example/").status == "done"


def test_a_silent_server_is_given_up_after_one_try(fetch, server, network, limit):
    limit(silent_seconds=0.1)
    assert "did not answer in time" in fetch(server.serve("/feed", hang)).message
    assert len(network.attempts) == 1


@pytest.mark.parametrize("start", [HEAD + b"X-Slow: ", HEAD + b"\r\n" + ROWS, CHUNKED + b"ffff\r\n"])
def test_a_trickle_is_cut_off_and_not_taken_for_the_whole(fetch, server, loaded, open_ids, limit, start):
    limit(reply_seconds=0.2)
    server.serve("/feed", trickle(start))
    assert "took too long" in fetch().message
    assert open_ids() == FOUR


def test_a_trickle_over_tls_is_cut_off(fetch, network, limit, monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    network.public_server("feeds.example", authority.issue_cert("feeds.example")).serve("/", trickle(HEAD + b"\r\n"))
    limit(reply_seconds=0.2)
    assert "took too long" in fetch("https://feeds.example/").message


@pytest.mark.parametrize(
    "large",
    [
        reply("", Content_Length=10**12),
        reply(b" " * 2_000_000, Content_Length=None),
        reply(gzip.compress(b" " * 2_000_000), Content_Encoding="gzip"),
    ],
)
def test_a_feed_past_the_limit_is_refused(fetch, server, limit, large):
    limit(total_bytes=1_000_000)
    assert "larger than 1 MB" in fetch(server.serve("/feed", large)).message


def test_a_compression_bomb_is_refused(fetch, server, monkeypatch):
    monkeypatch.setattr("ingest.limits.UNPACKED_AT_ANY_RATIO", 100_000)
    bomb = reply(gzip.compress(b" " * 5_000_000), Content_Encoding="gzip")
    assert "more than 200 times its size" in fetch(server.serve("/feed", bomb)).message


def test_an_honest_feed_that_is_packed_and_chunked_is_no_bomb(fetch, server, monkeypatch):
    monkeypatch.setattr("ingest.limits.UNPACKED_AT_ANY_RATIO", 0)
    head = HEAD + b"Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
    assert "3 created" in fetch(server.serve("/feed", raw(head + chunk(gzip.compress(ROWS)) + chunk(b"")))).message


def test_a_gzipped_file_of_json_lines_is_read(fetch, server):
    lines = gzip.compress(b'{"id": 1, "title": "Vet"}\n{"id": 2, "title": "Cook"}\n')
    assert "2 created" in fetch(server.serve("/jobs.jsonl.gz", lines)).message


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (jobs_json(1), "shrunk sharply"),
        ("[]", "holds no jobs"),
        ("id,title\n1,Post 1\n2,Post 2\n3", "may be cut short"),
        ("id,title\n1,Post 1\n2,Post 2\n3,Post 3\n,Post 4\n", "has no id"),
        ("id,title\n1,Post 1\n2,\n3,\n", "Most of its records are invalid"),
    ],
)
def test_a_feed_that_seems_incomplete_closes_nothing(fetch, server, loaded, open_ids, body, said):
    server.serve("/feed", reply(body, ETag='"1"'))
    for run in (fetch(), fetch()):
        assert (run.status, open_ids()) == ("incomplete", FOUR)
        assert said in run.message
    assert "If-None-Match" not in server.requests[-1].headers


def test_a_shrunken_feed_still_adds_jobs_and_is_accepted_for_one_fetch(fetch, server, loaded, open_ids):
    server.serve("/feed", jobs_json(5))
    assert (fetch().status, open_ids()) == ("incomplete", [*FOUR, "acme:5"])
    assert (fetch(allow_shrink=True).status, open_ids()) == ("done", ["acme:5"])
    server.serve("/feed", "[]")
    assert (fetch().status, open_ids()) == ("incomplete", ["acme:5"])


def test_a_last_value_that_looks_cut_is_stored_only_when_the_feed_is_accepted(fetch, server, loaded):
    server.serve("/feed", ROWS + b"4,Post")
    assert "seems to be cut short" in fetch().message
    assert "1 updated" in fetch(allow_shrink=True).message


def test_an_invalid_job_is_reported_and_stays_while_the_others_are_loaded(fetch, server, loaded, open_ids):
    server.serve("/feed", "id,title\n1,Post 1\n2,\n3,Post 3\n5,Post 5\n")
    run = fetch()
    assert (run.status, run.error_count) == ("done", 1)
    assert "title is required" in run.first_errors[0]
    assert open_ids() == ["acme:1", "acme:2", "acme:3", "acme:5"]


def test_a_feed_with_no_valid_job_has_failed(fetch, server):
    assert fetch(server.serve("/feed", "id,title\n1,\n")).status == "failed"


def test_the_mapping_is_used(fetch, server):
    mapping = {"columns": {"id": "Key", "title": "What"}, "values": {"company": "Acme"}}
    fetch(server.serve("/feed", "Key,What\n7,Vet\n"), mapping=mapping)
    assert Job.objects.values_list("ref", "title", "company").get() == ("acme:7", "Vet", "Acme")


def test_an_unchanged_feed_is_not_sent_again_unless_its_jobs_were_changed_here(fetch, server, api):
    date = "Mon, 01 Jan 2024 00:00:00 GMT"

    def conditional(handler):
        is_current = (handler.headers["If-None-Match"], handler.headers["If-Modified-Since"]) == ('"v1"', date)
        (reply(status=304) if is_current else reply(jobs_json(1), ETag='"v1"', Last_Modified=date))(handler)

    fetch(server.serve("/feed", conditional))
    assert [fetch().status, fetch().status] == ["not_modified"] * 2
    api.post("jobs/", {"id": "acme:1", "title": "Changed"})
    assert (fetch().status, Job.objects.get().title) == ("done", "Post 1")


def test_a_passing_failure_is_tried_again_after_the_pause_that_the_server_asks(fetch, server, monkeypatch, limit):
    limit(backoff_seconds=1)
    pauses = []
    monkeypatch.setattr(download.time, "sleep", pauses.append)
    address = server.serve("/feed", reply(status=429, Retry_After=7), cut_short(jobs_json(1)), jobs_json(1))
    assert (fetch(address).status, pauses[:2]) == ("done", [7, 2])


@pytest.mark.parametrize(("status", "requests"), [(503, 3), (403, 1)])
def test_attempts_are_few_and_a_refusal_gets_one(fetch, server, status, requests):
    fetch(server.serve("/feed", reply(status=status, Retry_After="soon")))
    assert len(server.requests) == requests


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_puts_off_the_next_fetch(fetch, server, as_date):
    wait = formatdate(time.time() + 86_400, usegmt=True) if as_date else 86_400
    fetch(server.serve("/feed", reply(status=503, Retry_After=wait)))
    JobSource.objects.update(due_at=timezone.now())
    assert (len(server.requests), JobSource.objects.due().count()) == (1, 0)
    assert timedelta(hours=23) < JobSource.objects.get().next_fetch_at - timezone.now() <= timedelta(hours=24)


def test_pages_are_followed_and_are_one_feed(fetch, server, loaded, open_ids):
    server.serve("/feed", reply(jobs_json(1), Link='<?page=2>; rel="next"', ETag='"1"'))
    server.serve("/feed?page=2", page(jobs_json(2, 3), "/feed?page=3"))
    server.serve("/feed?page=3", "[]")
    run = fetch()
    assert (run.status, open_ids()) == ("done", FOUR[:3])
    assert "in 2 pages" in run.message
    assert JobSource.objects.get().validators == {}


@pytest.mark.parametrize(
    ("second", "said"),
    [
        (reply(status=500), "Page 2: The server answered 500"),
        (reply("[{"), "Page 2: "),
        (page(jobs_json(1, 2, 3), "/second"), "Page 2 repeats an earlier page"),
        (page(jobs_json(5), "/third"), "more than 2 pages"),
    ],
)
def test_a_feed_with_a_page_missing_closes_nothing(fetch, server, loaded, open_ids, monkeypatch, second, said):
    monkeypatch.setattr(pages, "MAX_PAGES", 2)
    server.serve("/feed", page(jobs_json(1, 2, 3), "/second"))
    server.serve("/second", second)
    assert said in fetch().message
    assert open_ids() == FOUR


def test_a_web_page_leads_to_its_feed_of_jobs_and_not_to_its_news(fetch, server, open_ids):
    link = '<link rel="alternate" type="application/rss+xml" title="{}" href="{}">'
    html = f"<html><head>{link.format('News', '/news')}{link.format('Vacancies', 'feed?a=1&amp;b=2')}</head></html>"
    server.serve("/feed?a=1&b=2", jobs_json(1))
    fetch(server.serve("/about", reply(html, Content_Type="text/html; charset=utf-8")))
    assert open_ids() == ["acme:1"]


GREENHOUSE = "https://boards-api.greenhouse.io/v1/boards/acme/jobs?content=true&pay_transparency=true"


@pytest.mark.parametrize(
    ("pasted", "feed", "name"),
    [
        ("https://boards.greenhouse.io/acme", GREENHOUSE, "acme"),
        ("https://job-boards.eu.greenhouse.io/acme/?gh_src=1", GREENHOUSE, "acme"),
        ("https://boards.greenhouse.io/embed/job_board?for=acme&b=x", GREENHOUSE, "acme"),
        ("https://boards-api.greenhouse.io/v1/boards/acme/jobs", GREENHOUSE, "acme"),
        ("https://jobs.lever.co/acme", "https://api.lever.co/v0/postings/acme?mode=json", "acme"),
        (
            "https://jobs.eu.lever.co/acme?team=Ops",
            "https://api.eu.lever.co/v0/postings/acme?mode=json&team=Ops",
            "acme",
        ),
        ("https://api.lever.co/v0/postings/acme?group=team", "https://api.lever.co/v0/postings/acme?mode=json", "acme"),
        ("https://ann:pw@www.example.org/jobs.xml?key=1", None, "example.org"),
        ("https://jobs.lever.co.example.org/acme", None, "jobs.lever.co.example.org"),
    ],
)
def test_a_hosted_board_is_read_through_its_api(pasted, feed, name):
    assert (feed_address(pasted), suggested_name(pasted)) == (feed or pasted, name)


def test_a_source_keeps_only_its_latest_runs(fetch, server, monkeypatch):
    monkeypatch.setattr("ingest.sources.runs.RUNS_KEPT", 2)
    made = [fetch(server.serve("/feed", json.dumps([]))).pk for _ in range(3)]
    assert sorted(JobSource.objects.get().runs.values_list("pk", flat=True)) == made[1:]


def wrapped(ids, name="jobs", **envelope):
    return json.dumps({name: json.loads(jobs_json(*ids))} | envelope)


@pytest.mark.parametrize("name", ["jobs", "results"])
@pytest.mark.parametrize(
    "envelope",
    [{"totalCount": 4}, {"pagination": {"total": 4}}, {"hasMore": True}, {"meta": {"next_cursor": "c3"}}, {"next": 2}],
)
def test_a_first_page_whose_next_cannot_be_found_closes_nothing(fetch, server, loaded, open_ids, name, envelope):
    server.serve("/feed", wrapped([1, 2, 3], name, **envelope))
    run = fetch()
    assert run.status == "incomplete"
    assert "The feed says that it has" in run.message
    assert open_ids() == FOUR


def test_pages_that_add_up_to_their_total_close_what_they_lack(fetch, server, loaded, open_ids):
    server.serve("/feed", wrapped([1, 2], total=3, next="/more"))
    server.serve("/more", wrapped([3], total=3, next=None))
    assert fetch().status == "done"
    assert open_ids() == FOUR[:3]


@pytest.mark.parametrize(
    ("replies", "left"), [((ROWS, ROWS + b"4,Post 4\n"), 4), ((ROWS + b"4,Post 4\n", ROWS), 4), ((ROWS, ROWS), 3)]
)
def test_lines_of_no_stated_length_are_fetched_twice(fetch, server, loaded, open_ids, replies, left):
    server.serve("/feed", *(reply(body, Content_Length=None) for body in replies))
    assert fetch().status == "done"
    assert open_ids() == FOUR[:left]
