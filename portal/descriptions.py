"""A description, in text or HTML, as markup that is safe on a page and asks no other host for anything."""

import re
from itertools import groupby

import nh3
from django.utils.html import escape, linebreaks
from django.utils.safestring import SafeString, mark_safe

from accounts.records.text import BLOCK_TAGS, TABLE_TAGS, is_html, plain_text

_CLEANER = nh3.Cleaner(
    tags=BLOCK_TAGS | TABLE_TAGS | {"a", "b", "strong", "i", "em", "u", "code", "sub", "sup"},
    attributes={"*": set(), "a": {"href"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="nofollow ugc noopener noreferrer",
)
# These read the cleaner's output, whose tags are regular.
_HEADING = re.compile(r"<(/?)h[1-6]>")
_BLANK = re.compile(r"<(p|h3|li)>(?:\s|&nbsp;|<br>|</?(?:strong|b|em|i|u)>)*+</\1>")
_BULLET = re.compile(r"\s*(?:[•·▪●◦]\s*|[-*–]\s+)")


def safe_description(text: str) -> SafeString:
    if not is_html(text):
        return mark_safe(_paragraphs(plain_text(text)))
    # The page has its own h1 and h2, and its own spacing between paragraphs.
    return mark_safe(_BLANK.sub("", _HEADING.sub(r"<\1h3>", _CLEANER.clean(text))))


def _paragraphs(text: str) -> str:
    blocks = []
    for is_list, run in groupby(text.splitlines(), key=lambda line: bool(_BULLET.match(line))):
        if is_list:
            items = "".join(f"<li>{escape(_BULLET.sub('', line, count=1))}</li>" for line in run)
            blocks.append(f"<ul>{items}</ul>")
        elif lines := "\n".join(run).strip():
            blocks.append(linebreaks(lines, autoescape=True))
    return "".join(blocks)
