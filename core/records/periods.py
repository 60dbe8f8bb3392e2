"""The periods that pay is stated for, in the words that adverts and feeds use."""

import re
from typing import Any

from core.records.fields import Invalid, quoted

PERIODS_IN_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "month": 12, "year": 1}

# These name a period after "per", "a" or a slash.
_NOUNS = {
    "hour": "hours?|hrs?|h|hora|heure|stunde|std|uur|ora|godz|时|小时",
    "day": "days?|d|diem|d[ií]a|jour|tag|dag|天|日",
    "week": "weeks?|wks?|w|semana|semaine|woche|周",
    "month": "(?:calendar )?months?|mths?|mnth|mon?|m|m[eê]s|mese|mois|monat|maand|月",
    "year": "years?|yrs?|y|ann?um|a[nñ]o|anno|an|jahr|jaar|年",
}
# These name it alone.
_ADVERBS = {
    "hour": r"hourly|p[./]?hr?|hour rate|stündlich",
    "day": r"daily|p[./]?d|day rate|täglich",
    "week": r"weekly|p[./]?w|semanal|wöchentlich",
    "month": r"monthly|p[./]?m|pcm|mensa(?:l|is)|mensual(?:es)?|mensuels?|monatlich|月薪",
    "year": r"yearly|annual(?:ly|i[sz]ed)?|p[./]? ?a|anua(?:l|les|is)|annuels?|jährlich|年薪",
}
_PER = r"(?:/ ?|\b(?:per|an?|each|every|por|par|pro|al|ao|im) )"
_NOT_A_LETTER = r"(?![^\W\d])"
# A period may follow its amount with no "per", but not in "£26,000 day shifts".
_BARE = r"^ ?(?=hour|hr|day|week|month|year|yr|annum)(?!\w+[ -](?:shift|time|night|cent|care|nurser|round|end|off))"
_AFTER_AMOUNT = re.compile(
    "|".join(
        rf"(?P<{name}>(?:{_BARE}|{_PER})(?:{_NOUNS[name]}){_NOT_A_LETTER}"
        rf"|(?<![^\W\d])(?<!paid )(?:{_ADVERBS[name]}){_NOT_A_LETTER})"
        for name in PERIODS_IN_A_YEAR
    ),
    re.IGNORECASE,
)
_ALONE = {
    name: re.compile(rf"(?:{_PER}|1 )?(?:{_NOUNS[name]}|{_ADVERBS[name]})\.?(?: (?:salary|wage|rate|pay))?")
    for name in PERIODS_IN_A_YEAR
}
# The common codes of UN/CEFACT, which schema.org takes as units.
_UNIT_CODES = {"hur": "hour", "wee": "week", "ann": "year"}
_OTHER = re.compile(
    r"fortnight|\b(?:bi|semi)[- ]?(?:week|month|annual)|quarterly|\bone[- ](?:time|off)"
    r"|\b(?:every|per) (?:\d|two|other)"
    rf"|{_PER}(?:quarter|shift|session|visit|lesson|class|mile|km|project|job|task|piece|word|night|term|semester)\b",
    re.IGNORECASE,
)


def period(value: Any) -> str:
    """The rule for a period: `year`, `Yearly`, `per annum` or `p.a.`."""
    if isinstance(value, str) and len(value) < 40:
        if value in PERIODS_IN_A_YEAR:
            return str(value)
        words = " ".join(re.split(r"[\s_-]+", value.strip().lower()))
        words = _UNIT_CODES.get(words, words)
        for name, pattern in _ALONE.items():
            if pattern.fullmatch(words):
                return name
    raise Invalid(f"must be one of {', '.join(PERIODS_IN_A_YEAR)}, not {quoted(value)}")


def period_in(words: str) -> str | None:
    """The first period that the words beside an amount name."""
    found, other = _AFTER_AMOUNT.search(words), _OTHER.search(words)
    if other and (not found or other.start() <= found.start()):
        raise Invalid(f"is for none of {', '.join(PERIODS_IN_A_YEAR)}")
    return found.lastgroup if found else None
