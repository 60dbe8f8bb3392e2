"""What each format means for a fetch: its paging, and when its jobs close."""

import json
from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.utils import timezone

from jobs.models import Job
from tests.support.clock import set_clock
from tests.support.feeds import reply

LONG_AGO = "Mon, 06 May 2019 09:00:00 GMT"


def rss(*ids, date=LONG_AGO):
    items = "".join(f"<item><guid>{n}</guid><title>Post {n}</title><pubDate>{date}</pubDate></item>" for n in ids)
    return f'<rss version="2.0"><channel><title>Jobs</title>{items}</channel></rss>'


def atom(ref, following=""):
    link = f'<link rel="next" href="{following}"/>' if following else ""
    entry = f"<entry><id>{ref}</id><title>Post {ref}</title><updated>2019-05-06T09:00:00Z</updated></entry>"
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Jobs</title>{link}{entry}</feed>'


def indeed(*ids):
    jobs = "".join(f"<job><referencenumber>{n}</referencenumber><title>Post {n}</title></job>" for n in ids)
    return f"<source><publisher>Acme</publisher>{jobs}</source>"


def lever(*ids):
    def posting(n):
        links = {"hostedUrl": f"https://jobs.lever.co/acme/{n}", "applyUrl": f"https://jobs.lever.co/acme/{n}/apply"}
        return {"id": str(n), "text": f"Post {n}", "categories": {"location": "Leeds"}, "description": ""} | links

    return json.dumps(list(map(posting, ids)))


def greenhouse(*ids, total=None):
    jobs = [
        {"id": n, "title": f"Post {n}", "location": {"name": "Leeds"}, "absolute_url": f"https://acme.example/{n}"}
        for n in ids
    ]
    return json.dumps({"jobs": jobs, "meta": {"total": total or len(ids)}})


@pytest.fixture
def days_pass(monkeypatch):
    return lambda days: set_clock(monkeypatch, timezone.now() + timedelta(days=days))


@pytest.mark.parametrize(("feed", "name"), [(indeed, "Indeed"), (lever, "Lever"), (greenhouse, "Greenhouse")])
def test_a_whole_feed_closes_what_it_lacks_unless_it_is_cut_or_empty(fetch, server, open_ids, feed, name):
    assert f"Read as {name}" in fetch(server.serve("/feed", feed(1, 2, 3))).message
    whole = feed(1, 2, 3)
    for end in range(20, len(whole), 23):
        assert fetch(server.serve("/feed", reply(whole[:end], Content_Length=None))).status == "failed"
    assert fetch(server.serve("/feed", feed())).status == "incomplete"
    assert len(open_ids()) == 3
    fetch(server.serve("/feed", feed(1, 3)))
    assert open_ids() == ["acme:1", "acme:3"]
    assert not Job.objects.exclude(expires_at=None).exists()


def test_greenhouse_with_fewer_jobs_than_its_total_closes_nothing(fetch, server, open_ids):
    fetch(server.serve("/feed", greenhouse(1, 2, 3), greenhouse(1, 2, total=3)))
    assert (fetch().status, len(open_ids())) == ("failed", 3)


def test_levers_pages_are_followed_to_an_empty_one(fetch, server, open_ids):
    def by_offset(handler):
        skip = int(handler.path.partition("skip=")[2].partition("&")[0] or 0)
        reply(lever(*[1, 2, 3, 4][skip : skip + 2]))(handler)

    server.serve("/postings", by_offset)
    assert fetch(f"http://127.0.0.1:{server.port}/postings?mode=json&limit=2").status == "done"
    assert (len(open_ids()), len(server.requests)) == (4, 3)


def test_atoms_pages_are_followed(fetch, server, open_ids):
    server.serve("/older", atom("b"))
    fetch(server.serve("/feed", atom("a", "older")))
    assert open_ids() == ["acme:a", "acme:b"]


def test_a_job_that_leaves_an_rss_feed_stays_for_its_lifetime(fetch, server, open_ids, days_pass):
    fetch(server.serve("/feed", rss(1, 2, 3, 4), rss(4, 5), rss()), lifetime_days=10)
    days_pass(9)
    assert "1 created, 0 updated, 1 unchanged." in fetch().message
    assert (fetch().status, len(open_ids())) == ("done", 5)
    days_pass(2)
    assert open_ids() == ["acme:5"]


def test_a_lifetime_starts_again_only_with_a_later_date(fetch, server, open_ids, days_pass):
    fetch(server.serve("/feed", rss(1)))
    days_pass(31)
    fetch()
    assert open_ids() == []
    fetch(server.serve("/feed", rss(1, date=format_datetime(timezone.now()))))
    days_pass(29)
    assert open_ids() == ["acme:1"]


def test_an_rss_file_closes_nothing_even_as_a_full_feed(ingest, open_ids, days_pass):
    ingest("jobs", "id,title\nold,Vet\n")
    assert "none is closed for being absent" in ingest("jobs", rss(1), "--full", name="jobs.rss").out
    assert open_ids() == ["1", "old"]
    days_pass(31)
    assert open_ids() == ["old"]


def test_a_stated_expiry_wins_over_the_lifetime(ingest):
    ingest("jobs", rss(1), "--set", "expires_at=2999-01-01T12:00:00Z", name="jobs.rss")
    assert Job.objects.get().expires_at.year == 2999


@pytest.mark.parametrize("declaration", ['[<!ENTITY a SYSTEM "{}">]', '[<!ENTITY a "Cook">]', 'SYSTEM "{}"'])
def test_no_entity_is_fetched_or_expanded(fetch, server, declaration):
    doctype = f"<!DOCTYPE source {declaration.format(server.serve('/entity', 'Cook'))}>"
    fetch(server.serve("/feed", doctype + indeed(1).replace("Post 1", "&a;")))
    assert [request.path for request in server.requests] == ["/feed"]
    assert not Job.objects.filter(title__contains="Cook").exists()
