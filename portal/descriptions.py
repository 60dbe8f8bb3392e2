"""A description, in text or HTML, as markup that is safe on a page and asks no other host for anything."""

import re
from itertools import groupby

import nh3
from django.utils.html import escape, linebreaks
from django.utils.safestring import SafeString, mark_safe

from core.records.markup import BLOCKS, FORMATTING, is_html, plain_text
from portal.nesting import well_nested

_CLEANER = nh3.Cleaner(
    tags=set(BLOCKS | FORMATTING),
    attributes={"*": set(), "a": {"href"}},
    # With no angle bracket in an address, the patterns below can never take part of one for a tag.
    attribute_filter=lambda tag, name, value: value.replace("<", "%3C").replace(">", "%3E"),
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="nofollow ugc noopener noreferrer",
)
_MARK = r"\s*+(?:[•·▪●◦]\s*+|[-*–]\s++)"
_BULLET = re.compile(_MARK)
_NOTHING = r"(?:\s|<br>|</?(?:strong|b|em|i|u)>)*+"
# What word processors leave behind, mended in this order. They read the cleaner's output, whose tags are regular.
_TIDYING = [
    (re.compile(pattern), mended)
    for pattern, mended in (
        (r"<(/?)h[1-6]>", r"<\1h3>"),  # The page has its own h1 and h2.
        (r"&nbsp;", " "),
        (rf"<a [^<>]*>({_NOTHING})</a>", r"\1"),
        (rf"<(p|h3|li)>{_NOTHING}</\1>", ""),
        (r"(?:<br>\s*+){3,}", "<br><br>"),
        (rf"<p>{_MARK}((?:[^<]++|</?(?:strong|b|em|i|u)>)++)</p>", r"<ul><li>\1</li></ul>"),
        (r"</ul>\s*+<ul>", ""),
    )
]


def safe_description(text: str) -> SafeString:
    if not is_html(text):
        return mark_safe(_paragraphs(plain_text(text)))
    markup = _CLEANER.clean(well_nested(text))
    for pattern, mended in _TIDYING:
        markup = pattern.sub(mended, markup)
    return mark_safe(markup)


def _paragraphs(text: str) -> str:
    blocks = []
    for is_list, run in groupby(text.splitlines(), key=lambda line: bool(_BULLET.match(line))):
        if is_list:
            items = "".join(f"<li>{escape(_BULLET.sub('', line, count=1))}</li>" for line in run)
            blocks.append(f"<ul>{items}</ul>")
        elif lines := "\n".join(run).strip():
            blocks.append(linebreaks(lines, autoescape=True))
    return "".join(blocks)
