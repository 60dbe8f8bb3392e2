"""Descriptions that arrive as escaped HTML or as Markdown. Both are stored as HTML."""

import html
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from core.records.fields import MAX_TAGS_IN_HTML
from core.records.markup import is_html
from jobs.records import MAX_DESCRIPTION

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LT, _GT = r"&(?:amp;)?(?:lt|#0*60|#x0*3c);", r"&(?:amp;)?(?:gt|#0*62|#x0*3e);"
_BLOCK = "p|div|ul|ol|li|h[1-6]|table|section"
_ESCAPED_BREAK = re.compile(rf"{_LT}(?:/(?:{_BLOCK})|br ?/?){_GT}", re.IGNORECASE)
_ESCAPED_START = re.compile(rf"{_LT}(?:{_BLOCK}|b|strong|span|em)(?:{_GT}|\s+[\w-]+=)", re.IGNORECASE)
_ESCAPED_END_TAG = re.compile(rf"{_LT}/\w+{_GT}", re.IGNORECASE)
_ESCAPED_END = re.compile(rf"{_LT}/(?:{_BLOCK}){_GT}$", re.IGNORECASE)

# Nobody types these by chance, as they do "# of openings", "2**8" and a list with dashes.
_MARKDOWN = re.compile(
    r"^#{2,6} +[^\s#][^\n#]*+(?:#[^\n]*+)?$"
    r"|\A# +(?!of\b)[A-Z][^\n]*+\n\n"
    r"|(?<![\w*])\*\*(?![\s*,)])[^*\n]{1,200}(?<![\s(])\*\*(?![\w*])"
    r"|\[[^\[\]\n]{1,200}\]\((?:https?://|mailto:)[^\s()]{1,2000}\)",
    re.MULTILINE,
)
_ESCAPE = re.compile(r"\\[-+#.&*_()!|\[\]]")
_PATH_OR_PATTERN = re.compile(r"\\[A-Za-z\\]")
_ANY_MARKUP = re.compile(rf"[*#`]|\]\(|^(?:[-+] |===|---)|{_ESCAPE.pattern}", re.MULTILINE)


def readable(description: Any) -> Any:
    """HTML, if the text is plainly escaped HTML or Markdown. Any other text stays as it is."""
    if not isinstance(description, str):
        return description
    text = description.strip()
    for _ in range(2):  # a feed may escape what its source had escaped
        if _is_escaped_html(text):
            description = text = html.unescape(text)
    return from_markdown(description) if _is_markdown(text) else description


def _is_escaped_html(text: str) -> bool:
    """Not so "knows the &lt;p&gt; element"."""
    if "&" not in text or is_html(text):
        return False
    if _ESCAPED_START.match(text) and _ESCAPED_END_TAG.search(text):
        return True
    return bool(_ESCAPED_END.search(text[-40:])) or len(_ESCAPED_BREAK.findall(text)) > 1


def _is_markdown(text: str) -> bool:
    if ("#" in text or "**" in text or "](" in text) and _MARKDOWN.search(text):
        return True
    text = _with_single_backslashes(text)
    return "\\" in text and len(_ESCAPE.findall(text)) > 1 and not _PATH_OR_PATTERN.search(text)


def _with_single_backslashes(text: str) -> str:
    """A CSV writer with an escape character doubles each one, as does the one in JobSpy's manual."""
    are_all_doubled = "\\" not in text.replace("\\\\", "")
    return text.replace("\\\\", "\\") if are_all_doubled else text


def from_markdown(text: Any) -> Any:
    """For text that is known to be Markdown, unless it is HTML."""
    if not isinstance(text, str) or len(text) > MAX_DESCRIPTION or "\0" in text:
        return text
    if not _ANY_MARKUP.search(text) or is_html(text):
        return text
    markup = _renderer().render(_with_single_backslashes(text)).strip()
    fits = len(markup) <= MAX_DESCRIPTION and markup.count("<") <= MAX_TAGS_IN_HTML
    return markup if fits else text


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and most loads have no need of it

    # In an advert a line break is meant, and an indented line is no code.
    renderer = MarkdownIt("commonmark", {"html": False, "breaks": True})
    return renderer.enable("table").disable(["code", "reference"])
