"""Text as words and character n-grams.

`split` keeps case and punctuation, by which extraction tells "Go" from "go". `words`
is the bag of words of the TF-IDF models, which read every description and need neither.
"""

import re
import unicodedata
from itertools import pairwise

# \w leaves out the vowel signs of Indic scripts, and takes in scripts without spaces.
LETTER = (
    "0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0300-\u05ff\u0620-\u0669\u066e-\u06d3\u06d5-\u0963"
    "\u0966-\u0dff\u10a0-\u10ff\u1200-\u135f\u1e00-\u1fff"
)
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: spaces do not end their words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# A run goes on across the marks that kana and Hangul have among their letters.
UNSPACED_RUN = re.compile(f"[{UNSPACED}\u3040-\u30ff\uac00-\ud7af]+")
_TOKEN = re.compile(rf"([{LETTER}]++(?:\+\+|[+#](?![A-Za-z])|'s\b)?|\.[A-Za-z][{LETTER}]*+|[&{UNSPACED}])")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\u2122\u00ae\ufeff]")
_WORD = re.compile(r"\w[\w#+]*")
_ASCII_WORD = re.compile(r"[a-z0-9]+|[&*+|^~]")


def split(text: str) -> list[str]:
    """The text as [gap, word, gap, ..., word, gap]. A gap may be empty.

    ".NET", "C++", "driver's", "&" and each character of an unspaced script are words.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
        text = text.replace("’", "'").replace("\u2010", "-")
    return _TOKEN.split(text)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def ascii_words(text: str) -> list[str]:
    """Words and logic signs, without other scripts, as the `topics` model was published."""
    return _ASCII_WORD.findall(text.lower().encode("ascii", "ignore").decode())


def char_ngrams(terms: list[str], n: int) -> list[str]:
    """Of each term with a space at both ends. They survive inflection and typos."""
    padded = [f" {term} " for term in terms]
    return [term[at : at + n] for term in padded for at in range(max(1, len(term) - n + 1))]


def word_ngrams(text: str) -> list[str]:
    return char_ngrams(words(text), 4)


def cjk_bigrams(text: str) -> str:
    """The text, with each run of an unspaced script as overlapping pairs of characters."""
    return UNSPACED_RUN.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0]))) or run[0]} ", text)
