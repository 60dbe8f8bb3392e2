from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.records.markup import is_html, plain_start, plain_text

TYPED = [
    "L is high when A<B and G when A>B",
    "if a<b then x=1, else if a>b then x=0",
    "Y = A&not B",
    "See https://example.org/?a=1&copy=1&reg=2&para=3&notice;",
    "Use vector<int>, List<U> and Map<String, List<B>>",
    "a<b, i<n and x <a or p> q",
    "Send <your title> to <address>, if a<b opens or c>d. See ?a&reg2=1&section",
    "Knows the <script> element, and Python",
    "Write to Ann <ann@example.org> or <https://example.org/jobs>",
    "x <= 3 <-> y >= 4, and &#" + "9" * 5000 + ";",
]
ONLY_AS_TEXT = [
    "Uses <div> and <table>",
    "Inputs <A> and <B>",
    "Props<P>",
    "x = a&pound, y = b&#1",
    "a <!-- b",
    "y = a&not; z = c&sum; w = e&in;",
]


@pytest.mark.parametrize("text", [*TYPED, *ONLY_AS_TEXT])
def test_prose_and_code_stay_as_typed(text):
    assert not is_html(text)
    assert plain_text(text) == plain_start(text) == text


@pytest.mark.parametrize("text", TYPED)
def test_they_stay_as_typed_inside_html(text):
    assert plain_text(f"<p><em>Note:</em> {text}</p>") == f"Note: {text}"


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        ("Cook<br>Clean<BR/>Serve", ["Cook", "Clean", "Serve"]),
        ("<P>Cook<P ALIGN=center>Clean", ["Cook", "Clean"]),
        ("<div>Cook", ["Cook"]),
        ("<details open><table border><tr><td>Cook</table></details>", ["Cook"]),
        ("<p data-v-1a2b3c>Weld</p><ul data-v-1a2b3c><li data-v-1a2b3c>MIG</li></ul>", ["Weld", "MIG"]),
        ("<p style>Cook <b class data-x=1>well</b> <span itemscope>now <input disabled>", ["Cook well now"]),
        ("<p _ngcontent-c1>Cook<details open>Clean", ["Cook", "Clean"]),
        ("<details open><summary>Pay</summary>Good</details>", ["Pay", "Good"]),
        ("<p>Hours<b>9 to 5<p>More<STRONG>!", ["Hours9 to 5", "More!"]),
        ("<p>caf&#233 caf&#xE9 caf&eacute, &pound30,000 &amp more", ["café café café, £30,000 & more"]),
        ("Duties<ul><li>Cook<li>Clean", ["Duties", "Cook", "Clean"]),
        ("Knows <b>Py</b>thon", ["Knows Python"]),
        ('Apply <a title="a > b, <p>" href="https://example.org/">here</a>', ["Apply here"]),
        ('Logo <img src="a.png" alt=Logo>', ["Logo"]),
        ("<table><tbody><tr><td nowrap>Pay<td>Good</table>", ["Pay", "Good"]),
        ('<p><span style="font:"Times New Roman"">Cook</span><o:p></o:p></p>', ["Cook"]),
        ("<!DOCTYPE html><style>p>b {}</style><!-- <p>x --><p><![if !x]>Cook<script>if (a<b) go()</script>", ["Cook"]),
        ("<p>R&amp;D&nbsp&ndash; &#163;5 &#x26; &lt;b&gt; &check; &not; &amp;lt;", ["R&D – £5 & <b> ✓ ¬ &lt;"]),
        ("R&amp;D in King&#39;s Lynn&nbsp;&ndash; caf&eacute;", ["R&D in King's Lynn – café"]),
    ],
)
def test_html_gives_what_a_reader_sees(markup, lines):
    assert list(filter(None, plain_text(markup).split("\n"))) == lines


@given(st.text("<>&;#/=\"' abpnot1"))
def test_escaped_text_comes_back_whole(text):
    assert plain_text(f"<p>{escape(text)}</p>") == text.strip()


@pytest.mark.parametrize(
    ("start", "seen"),
    [
        ('<p>An adder <a href="https://exa', "An adder"),
        ('An adder <img src="data:image/png;base64,AAAA', "An adder"),
        ("<p>An adder</p><style>p { color:", "An adder"),
        ("<style>p { color:", ""),
    ],
)
def test_a_description_cut_short_shows_no_piece_of_markup(start, seen):
    assert plain_start(start) == seen
