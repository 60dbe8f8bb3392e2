import re
from html import unescape
from html.parser import HTMLParser
from importlib import import_module
from itertools import accumulate

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from core.records.markup import plain_text
from jobs.models import Job, JobSkill
from jobs.reextraction import reextract, stale_batches
from portal.descriptions import safe_description
from projects.models import Project
from tests.support.site import listed, words

REL = 'rel="nofollow ugc noopener noreferrer"'


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("One\ntwo\n\nThree", "<p>One<br>two</p>\n\n<p>Three</p>"),
        ("Use List<T> if a < b", "<p>Use List&lt;T&gt; if a &lt; b</p>"),
        ("Duties:\n- Cook\n• Clean\n-5 degrees", "<p>Duties:</p><ul><li>Cook</li><li>Clean</li></ul><p>-5 degrees</p>"),
        ("<h1 id=x>Role</h1><p><br></p><p><b>&nbsp;</b></p><p>Cook</p>", "<h3>Role</h3><p>Cook</p>"),
        ('<p onclick="x()" style="color:red">Hi<script>x()</script><img src="//example.org/a"></p>', "<p>Hi</p>"),
        ('<a href="javascript:x()">a</a><a href="/admin/">b</a>', f"<a {REL}>a</a><a {REL}>b</a>"),
        ('<a href="https://example.org/">a</a>', f'<a href="https://example.org/" {REL}>a</a>'),
        ("<p>·&nbsp;Cook</p> <p>• <b>Clean</b></p><p>Go</p>", "<ul><li>Cook</li><li><b>Clean</b></li></ul><p>Go</p>"),
        ('<p>Cook<a href="https://example.org/"> </a>well<br><br><br><br>now</p>', "<p>Cook well<br><br>now</p>"),
        ('<a href="https://example.org/<a x">a</a>', f'<a href="https://example.org/%3Ca x" {REL}>a</a>'),
        ("</div></main><p>Open", "<p>Open</p>"),
    ],
)
def test_a_description_keeps_its_shape_and_nothing_else(text, shown):
    assert safe_description(text) == shown


class Inspector(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag in {"p", "br", "a", "ul", "li", "h3", "b", "table", "tr", "td", "tbody"}
        assert all(name == "rel" or (name == "href" and value.startswith("https:")) for name, value in attrs)


PIECES = ["<p>", "</p>", "<script>", "</script>", "<img src=x onerror=y>", "<a href=", '"', "javascript:x", ">", "<"]
PIECES += ["https://a.example/", "<h1>", "<svg>", "<li>", "<ul>", "<b>", "<td>", "<table>", "&lt;", "- ", "\n", "<!--"]


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_no_mix_of_markup_gets_an_active_element_through(pieces):
    Inspector().feed(safe_description("".join(pieces)))


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<b><p>One</p><p>Two</p></b>Three", "<p><b>One</b></p><p><b>Two</b></p>Three"),
        ("<p><b>One <i>two</b> three</i></p>", "<p><b>One <i>two</i></b><i> three</i></p>"),
        ("<ul><li>a<ul><li>b<li>c</ul><li>d</ul>", "<ul><li>a<ul><li>b</li><li>c</li></ul></li><li>d</li></ul>"),
        ("<table>" + "<tr><td>a<td>b" * 30, "<table>" + "<tr><td>a</td><td>b</td></tr>" * 30 + "</table>"),
        ("<a href=https://a.example/><p>Go</p></a>", f'<p><a href="https://a.example/" {REL}>Go</a></p>'),
        (
            "<a href='https://a.example/?a&copy=1&amp;b'>Go</a>",
            f'<a href="https://a.example/?a&amp;copy=1&amp;b" {REL}>Go</a>',
        ),
        ("<p><b>Out</b>: A<B and G when A>B</p>", "<p><b>Out</b>: A&lt;B and G when A&gt;B</p>"),
    ],
)
def test_loosely_written_html_keeps_its_formatting(markup, shown):
    assert safe_description(markup) == shown


LONG_LINK = f'<a href="https://example.org/{"a" * 20_000}">'
COSTLY = {
    "unclosed bold": "<p>" + "".join(f"<b id={n}>" for n in range(2499)) + "<p>x" * 2499,
    "every format": "<p>" + "<b><strong><i><em><u><code><sub><sup>" * 300 + "<p>x" * 2499,
    "unclosed link": f"<p>{LONG_LINK}" + "<p>x" * 2499,
    "link round blocks": f"<p>{LONG_LINK}" + "<div>x</div>" * 2499 + "</a></p>",
    "link across formats": LONG_LINK + "<b>x</b>" * 2499,
    "deep blocks": "<li><dd>x" * 2499,
    "deep tables": "<table><td><b>x" * 2499,
    "overlapping quotes": "<p>" + '<a y="<a z" ' * 2400 + "x" * 2499,
}


@pytest.mark.parametrize("markup", COSTLY.values(), ids=COSTLY)
def test_a_page_grows_in_proportion_to_its_description_and_loses_no_text(markup):
    shown = safe_description(markup)
    assert len(shown) < 8 * len(markup)
    assert plain_text(shown).count("x") == plain_text(markup).count("x") == 2499
    depths = accumulate(-1 if end else 1 for end in re.findall("<(/?)", shown))
    assert max(depths) < 60


@given(st.lists(st.sampled_from([*PIECES[:2], *PIECES[13:], "</b>", "</ul>", "x", "&not", "<B or A>"]), max_size=14))
def test_a_page_shows_the_characters_that_search_reads(pieces):
    markup = "<div>" + "".join(pieces).replace("- ", "y")
    shown = unescape(re.sub("<[^>]*>", "", safe_description(markup)))
    assert sorted("".join(shown.split())) == sorted("".join(plain_text(markup).split()))


def test_a_costly_description_gives_small_pages(api, client):
    text = COSTLY["unclosed bold"]
    api.post("jobs/", {"id": "j1", "title": "Welder", "description": text})
    api.post("projects/", {"id": "p1", "name": "Adder", "description": text, "access": "public"})
    for address in ("/jobs/j1/", "/projects/p1/"):
        page = client.get(address).text
        assert page.count("<p><b>x</b></p>") == 2499
        assert len(page) < 250_000


COMPARATOR = "L is high when A<B and Verilog says so when A>B. Y = A&not B"


def test_logic_is_shown_found_and_read_as_typed(api, client):
    api.post("skills/", {"name": "Verilog"})
    api.post("jobs/", {"id": "j1", "title": "Engineer", "description": COMPARATOR})
    api.post("projects/", {"id": "p1", "name": "Comparator", "description": COMPARATOR, "access": "public"})
    for address in ("/jobs/j1/", "/projects/p1/", "/projects/?q=says"):
        assert COMPARATOR in words(client.get(address))
    assert listed(client.get("/jobs/?q=says")) == ["j1"]
    assert list(JobSkill.objects.values_list("skill__name", flat=True)) == ["Verilog"]
    assert api.get("jobs/j1/")["description"] == api.get("projects/p1/")["description"] == COMPARATOR


def test_an_upgrade_indexes_a_job_again_though_its_skills_stay_the_same(api, client):
    api.post("jobs/", {"id": "j1", "title": "Engineer", "description": "L is high when AB"})
    Job.objects.update(description="L is high when A<B, or so says the book when A>B")
    import_module("jobs.migrations.0009_text_as_typed").read_as_typed(apps, None)

    reextract(*stale_batches())

    assert listed(client.get("/jobs/?q=says")) == ["j1"]
    assert stale_batches() == []


def test_an_upgrade_reads_stored_logic_again(api, client):
    api.post("skills/", {"name": "Verilog"})
    project = {"name": "Comparator", "access": "public"}
    api.post("jobs/", {"id": "j1", "title": "Engineer", "description": "L is high when AB"})
    api.post("projects/", {"id": "p1", "description": "L is high when AB", **project})
    for model in (Job, Project):
        model.objects.update(description=COMPARATOR)
    for name in ("jobs.migrations.0009_text_as_typed", "projects.migrations.0003_text_as_typed"):
        import_module(name).read_as_typed(apps, None)
    assert COMPARATOR in words(client.get("/projects/?q=says"))
    reextract(*stale_batches())
    assert listed(client.get("/jobs/?q=says")) == ["j1"]
    assert list(JobSkill.objects.values_list("skill__name", flat=True)) == ["Verilog"]
    api.post("projects/", {"id": "copy", "description": COMPARATOR, **project})
    assert [project.ref for project in Project.objects.listable()] == ["p1"]
