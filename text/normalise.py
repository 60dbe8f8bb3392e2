"""The forms in which text is compared. Each adds a named step to another.

`fold` and `fold_words` make stored keys, so a change to one needs a data migration.
"""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f]")
# Latin letters whose stroke or ligature Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans(dict(zip("łøđðħ\u0131", "loddhi", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})
_NOT_A_WORD = re.compile(r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u3003]+")
_SPELLINGS = re.compile(r"(?<=..[iy])z(?=e|ing|ation)|(?<=licen)c(?=e)|(?<=...el)l(?=ing|ed|[eo]r)|(?<=...o)u(?=r)")


def fold(text: str) -> str:
    """A name's key: NFKC, case folding and single spaces. "C++" is not "C"."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_accents(text: str) -> str:
    """`fold` without Latin accents: "Łódź" gives "lodz"."""
    folded = fold(text)
    if folded.isascii():
        return folded
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", folded))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def fold_words(text: str) -> str:
    """`fold_accents` without punctuation: "São Paulo, SP" gives "sao paulo sp"."""
    return _NOT_A_WORD.sub(" ", fold_accents(text)).strip()


def fold_token(token: str) -> str:
    """A word of `tokens.split` without case, accents or a possessive. Signs stay."""
    token = "and" if token == "&" else token.removesuffix("'s").lower()
    return token if token.isascii() else fold_words(token)


def spelling(token: str) -> str:
    """`fold_token`, with British and American spellings made one."""
    return _SPELLINGS.sub(lambda found: "s" if found[0] in "zc" else "", fold_token(token))


def stem(token: str) -> str:
    """`spelling`, in one form for singular and plural. It need not be a real word."""
    key = spelling(token)
    is_acronyms = token[:-1].isupper() and token[-1] == "s"
    if key.endswith("s") and not key.endswith("ss") and (len(key) > 3 or is_acronyms):
        key = key[:-1]
    if len(key) > 4 and key.endswith(("ie", "sse", "che", "she", "xe")):
        return key[:-2] + "y" if key.endswith("ie") else key[:-1]
    return key
