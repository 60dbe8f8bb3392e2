from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from portal.descriptions import safe_description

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
