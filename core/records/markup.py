"""Tells a description's HTML from its text, in one pass.

A browser's parser cannot do this job. It takes "A<B and G when A>B" for a tag and "&not B" for an entity, and its
repair of unclosed tags can make a tree thousands of times the size of the input.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5, name2codepoint
from typing import NamedTuple

BLOCKS = frozenset(
    {"p", "br", "hr", "div", "section", "article", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
    | {"ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th"}
)
FORMATTING = frozenset({"a", "b", "strong", "i", "em", "u", "code", "sub", "sup"})
_HIDDEN = frozenset({"script", "style"})
_ELEMENTS = BLOCKS | FORMATTING | _HIDDEN | {"span", "font", "img", "html", "head", "body"}
# Blocks that are read as <div>. Their names are also placeholders, as in "send it to <address>".
_SECTIONS = frozenset(
    {"details", "summary", "figure", "figcaption", "caption", "header", "footer", "main", "nav", "aside", "address"}
)
_CONTROLS = frozenset({"input", "button", "select", "option", "video", "audio", "iframe"})
_SELDOM_CLOSED = frozenset({"thead", "tbody", "tfoot", "colgroup", "col", "wbr", "meta", "link", "center"})

# The count of attributes is bounded because a quoted value may hold "<", so that matches can overlap.
_ATTRIBUTES = r"""(?:[^<>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=){0,200}+"""
_TOKEN = re.compile(
    rf"<(?P<end>/?)(?P<name>[a-z][a-z0-9:_-]*+)(?P<rest>(?=[\s/>]){_ATTRIBUTES})>"
    r"|<!--.*?(?:-->|\Z)|<(?:!doctype|!\[|\?xml)[^<>]*+>",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_BARE_BLOCK = re.compile(rf"</?(?:{'|'.join(sorted(BLOCKS))})>")
_CUT_TAG = re.compile(r"<[^<>]*+\Z")
_END_TAG = re.compile(r"</([a-z][a-z0-9:_-]*+)\s*+>", re.IGNORECASE | re.ASCII)
_QUOTED_VALUE = re.compile(r"""=\s*+["']""")
# Without a value, only a known name tells an attribute from the words in "A<B and G when A>B".
_BARE_ATTRIBUTE = (
    r"(?:(?:data|aria|ng|v|_ng\w++)-[\w:.-]++|class|style|id|title|lang|dir|align|alt|href|border|nowrap|noshade"
    r"|compact|reversed|hidden|open|itemscope|contenteditable|draggable|spellcheck|translate|inert|download"
    r"|checked|disabled|selected|required|readonly|controls|autoplay|loop|muted|allowfullscreen)(?![^\s/])"
)
_UNQUOTED_ATTRIBUTES = re.compile(rf"(?:\s++(?:[\w:-]++\s*+=\s*+\S++|{_BARE_ATTRIBUTE}))*+\s*+/?")
_COMMON_ATTRIBUTE = re.compile(r"\s(?:href|src|class|style|id|align|color|face|size|dir|lang)=", re.IGNORECASE)
_HREF = re.compile(r"""\shref\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""", re.IGNORECASE)

_REFERENCE = re.compile(r"&(?:#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|nbsp;?|(?P<name>[a-zA-Z][a-zA-Z0-9]{1,31});)")
# HTML lets numbers and its oldest names go without the semicolon. "A&not B" and "?a=1&copy=2" are not those.
_OLD_NAMES = "|".join(name for name in html5 if not name.endswith(";") and name != "not")
_LOOSE_REFERENCE = re.compile(
    rf"{_REFERENCE.pattern}|&#(?:[0-9]{{1,7}}(?![0-9])|[xX][0-9a-fA-F]{{1,6}})|&(?:{_OLD_NAMES})(?![a-zA-Z]|\w*+=)"
)
_HTML_ENTITIES = frozenset(name[:-1] for name in html5 if name.endswith(";"))
# Feeds escape text that has no tags, too. But there, "y = a&sum;" is code.
_TEXT_ENTITIES = frozenset({*name2codepoint, "apos"} - {"and", "or", "not", "sum", "sub", "int", "part", "empty"})


class Tag(NamedTuple):
    name: str
    is_end: bool = False
    attributes: str = ""

    @property
    def href(self) -> str:
        found = _HREF.search(self.attributes)
        return _decoded("".join(found.groups("")), _HTML_ENTITIES) if found else ""


def is_html(text: str) -> bool:
    """Whether some tag cannot be read as prose or code, as "List<U>" and "knows the <table> element" can."""
    return "<" in text and any(map(_proves_html, _TOKEN.finditer(text)))


def plain_text(text: str) -> str:
    """What a reader sees of a text or HTML description, with a line break at each block's edge."""
    if is_html(text):
        found = pieces(_BARE_BLOCK.sub("\n", text))  # Most tags are these, and one substitution is much the quicker.
        text = "".join(piece if isinstance(piece, str) else "\n" * (piece.name in BLOCKS) for piece in found)
    else:
        text = decode_entities(text)
    return text.replace("\xa0", " ").strip()


def decode_entities(text: str) -> str:
    """For text that is not HTML."""
    return _decoded(text, _TEXT_ENTITIES)


def plain_start(start: str) -> str:
    """`plain_text` of a description's first characters, which may end inside a tag or a style sheet."""
    if is_html(start) or is_html(start + '">'):
        start = _CUT_TAG.sub("", start) + "</style></p>"
    return plain_text(start)


def pieces(markup: str) -> Iterator[Tag | str]:
    """The tags of some HTML and the text between them, without comments, scripts or styles."""
    closed = {name.lower() for name in _END_TAG.findall(markup)}
    read, hidden_by = 0, ""
    for token in _TOKEN.finditer(markup):
        end, name, rest = token.groups("")
        name = name.lower()
        if hidden_by:
            read = token.end()
            hidden_by = "" if end and name == hidden_by else hidden_by
        elif not name or _is_tag(token, name, closed):
            if read < token.start():
                yield _decoded(markup[read : token.start()], _HTML_ENTITIES, _LOOSE_REFERENCE)
            read = token.end()
            if name in _HIDDEN and not end:
                hidden_by = name
            elif name:
                yield Tag("div" if name in _SECTIONS else name, bool(end), rest)
    if not hidden_by:
        yield _decoded(markup[read:], _HTML_ENTITIES, _LOOSE_REFERENCE)


def _proves_html(token: re.Match[str]) -> bool:
    end, name, rest = token.groups("")
    name = name.lower()
    if name in _SECTIONS:
        return bool(end)
    if name not in _ELEMENTS or not _are_attributes(rest):
        return False
    if end or name in ("br", "hr", "li") or _COMMON_ATTRIBUTE.search(rest):
        return True
    if name == "p":  # "Props<P>" is a type.
        return token["name"] == "p" or not _follows_word(token)
    return token.start() == 0 and (name in BLOCKS or name in ("html", "head", "body", "style"))


def _is_tag(token: re.Match[str], name: str, closed: set[str]) -> bool:
    """Within HTML, too, "A<B and G when A>B", "vector<int>" and "the <script> element" are text."""
    if len(name) > 1 and (name in closed or name in BLOCKS):  # A single letter is often a variable, too.
        return True
    if rest := token["rest"].strip():
        is_known = name in _ELEMENTS or name in _SECTIONS or name in _CONTROLS
        return _are_attributes(token["rest"]) and (is_known or rest == "/" or "=" in rest)
    if name in closed or name in BLOCKS or name in _SELDOM_CLOSED:
        return True
    is_type = _follows_word(token) and token["name"].istitle()  # as in "List<U>"
    return name in _ELEMENTS and name not in _HIDDEN and not is_type


def _are_attributes(rest: str) -> bool:
    return not rest or bool(_QUOTED_VALUE.search(rest) or _UNQUOTED_ATTRIBUTES.fullmatch(rest.lower()))


def _follows_word(token: re.Match[str]) -> bool:
    return token.string[token.start() - 1 : token.start()].isalnum()


def _decoded(text: str, entities: frozenset[str], references: re.Pattern[str] = _REFERENCE) -> str:
    """By default only whole references count, so that "A&not B" and "?a=1&copy=2" stay."""

    def character(reference: re.Match[str]) -> str:
        is_known = reference["name"] is None or reference["name"] in entities
        return html.unescape(reference[0]) if is_known else reference[0]

    return references.sub(character, text) if "&" in text else text
