"""One spelling for what makers write in many ways. Search applies it to projects and to queries alike."""

import re

_FLIP_FLOP = re.compile(
    r"\b(?:(j[ -]?k|s[ -]?r|r[ -]?s|d|t)(?:[ -]?type)?[ -]?)?(?:flip[ -]{0,3}flops?|ffs?)\b", re.IGNORECASE
)
_SIZE = re.compile(r"\b(\d{1,2})(?:[x×](?=\d{1,2}\b)|(?=[a-z]{3,}\b))", re.IGNORECASE)
_CAPITAL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_DIGIT = re.compile(r"\d")
_MIXED_RUN = re.compile(r"\d+|[^\W\d_]+")


def standardised(text: str) -> str:
    """With "JK flip flop" for "J-K FF", "4 bit" for "4bit", and "3 8" for "3x8", as "3:8" and "3 to 8" are read."""
    text = text.replace("_", " ")
    lower = text.lower()
    if "ff" in lower or "flop" in lower:
        text = _FLIP_FLOP.sub(_flip_flop, text)
    return _SIZE.sub(r"\1 ", text)


def standardised_name(name: str) -> str:
    """In a name or a query, "FullAdder" is two words as well."""
    return standardised(_CAPITAL.sub(" ", name))


def subwords(name: str) -> list[str]:
    """The runs of letters and of digits in words such as "adder4" and "ESP32"."""
    return [run for word in name.split() if _DIGIT.search(word) for run in _MIXED_RUN.findall(word)]


def _flip_flop(found: re.Match[str]) -> str:
    kind = re.sub("[ -]", "", found[1] or "")
    return f"{kind} flip flop".lstrip()
