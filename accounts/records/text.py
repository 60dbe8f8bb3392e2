"""Text as people send it, turned into what is shown, indexed or compared."""

import html
import re
import unicodedata

import nh3

BLOCK_TAGS = {"p", "br", "div", "ul", "ol", "li", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre"}
TABLE_TAGS = {"table", "tr", "td", "th", "dl", "dt", "dd", "hr", "section", "article"}
INLINE_TAGS = {"a", "b", "strong", "i", "em", "u", "span", "code", "sub", "sup", "font", "img", "script", "style"}

# Only the names of real elements make a text HTML, so that "List<T>" and "a < b" stay as typed.
_ELEMENT = re.compile(rf"</?(?:{'|'.join(BLOCK_TAGS | TABLE_TAGS | INLINE_TAGS)})(?:\s[^<>]*)?/?>", re.IGNORECASE)
_TAG = re.compile(r"<[^>]*>")
_KEEP_BLOCKS = nh3.Cleaner(tags=BLOCK_TAGS | TABLE_TAGS, attributes={"*": set()})
_NOT_A_WORD = re.compile(r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u3003]+")


def is_html(text: str) -> bool:
    return "<" in text and _ELEMENT.search(text) is not None


def plain_text(text: str) -> str:
    """What a reader sees of a text or HTML description, with a line break at each block's edge."""
    if is_html(text):
        text = _TAG.sub("\n", _KEEP_BLOCKS.clean(text))
    return html.unescape(text).replace("\xa0", " ").strip()


def fold(text: str) -> str:
    """The form in which names are compared: one case, one width and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_words(text: str) -> str:
    """`fold` without punctuation or Latin accents: "São Paulo, SP" gives "sao paulo sp"."""
    folded = fold(text)
    if not folded.isascii():
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded))
        folded = unicodedata.normalize("NFC", bare)
    return _NOT_A_WORD.sub(" ", folded).strip()
