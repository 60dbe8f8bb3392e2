"""Text as people send it, turned into what is indexed or compared."""

import re
import unicodedata

_NOT_A_WORD = re.compile(r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u3003]+")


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
