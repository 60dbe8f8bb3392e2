"""Pay as an advert writes it: "£30k–35k a year", "Up to $18.50/hr", "Competitive"."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from price_parser.parser import parse_number

from core.records.fields import Invalid, amount, quoted
from core.records.periods import period_in
from jobs.pay import currencies

_MULTIPLIERS = {"k": 1e3, "mil": 1e3, "万": 1e4, "m": 1e6, "million": 1e6, "cr": 1e7, "crore": 1e7}
_MULTIPLIERS |= dict.fromkeys(("l", "lpa", "lac", "lacs", "lakh", "lakhs"), 1e5)
_AMOUNT = re.compile(
    rf"(?:(?P<before>{currencies.PATTERN})\.? ?)?"
    r"(?P<number>\d{1,3}(?:[ '’]\d{3}(?!\d))++(?:[.,]\d\d?)?|\d++(?:[.,]\d++)*+)(?:[.,]-(?!\d))?"
    rf"(?: ?(?P<multiplier>{'|'.join(_MULTIPLIERS)})(?![a-z]))?"
    rf"(?: ?(?P<after>{currencies.PATTERN})(?!\d))?",
    re.IGNORECASE,
)
_CURRENCY = re.compile(currencies.PATTERN, re.IGNORECASE)
_RANGE = re.compile(r"(?:[-\u2010-\u2015−~]|\b(?:to|and|bis|até|a|à|tot)\b) ?$|^ ?/ ?$", re.IGNORECASE)
_TOP_ONLY = re.compile(r"(?:\b(?:up ?to|to|max(?:imum)?|até|hasta|bis(?: zu)?|jusqu.à)|<=?)[.: ]*$", re.IGNORECASE)
_BOTTOM_ONLY = re.compile(
    r"(?:\b(?:from|min(?:imum)?|start(?:ing|s)(?: at)?|at least|over|ab|desde|partir de)|>=?)[.: ]*$", re.IGNORECASE
)
_OR_MORE = re.compile(r"\+(?! ?(?!(?:per|an?|pa|doe)\b)\w)| (?:or more|and (?:up|above)|upwards)", re.IGNORECASE)
# What follows is paid on top of the salary.
_EXTRAS = re.compile(r"\+ ?(?!(?:per|an?|pa)\b)[\w$£€]|\b(?:plus|with|incl\w*)\b|[&;]", re.IGNORECASE)
_NOT_SALARY = re.compile(
    r" ?(?:%|(?:[\w-]+ ){0,2}(?:bonus|allowance|relocation|commission|budget|match))", re.IGNORECASE
)
_COUNTED = re.compile(r" ?(?:%|(?:hours|hrs|days|weeks|months|years)\b)", re.IGNORECASE)
_RETIREMENT_PLAN = re.compile(r"(?<![$£€\d])401 ?\(?k\)?", re.IGNORECASE)
# Words that may stand beside a figure that has neither a currency nor a period.
_PLAIN = re.compile(r"(?:\W|up|to|from|between|circa|c|approx|salary|pay|gross|doe|ote|neg\w*|pro|rata)*+", re.I)
_UNSTATED = re.compile(
    r"competitive|negotia|depend|commensurate|attractive|market rate|undisclosed|confidential|unpaid|voluntary"
    r"|not (?:spec|discl|stat|prov|avail)|unspecified|on application|to be (?:agr|conf|disc|det)|a combinar"
    r"|\b(?:doe|tb[acd]|neg)\b",
    re.IGNORECASE,
)


class Pay(NamedTuple):
    low: float | None = None
    high: float | None = None
    period: str | None = None
    currency: str = ""  # as it is written, since "$" depends on who reads it


def says_unstated(text: str) -> bool:
    """Whether it is a usual way of not giving a figure, such as "Competitive"."""
    return bool(_UNSTATED.search(text))


@lru_cache(maxsize=2_000)
def read_pay(written: str) -> Pay:
    """A text with no figure states no pay. Raises `Invalid` if its figures are not plainly a salary."""
    text = unicodedata.normalize("NFKC", written)
    text = _RETIREMENT_PLAN.sub("pension", " ".join(text.split()))
    figures = list(_AMOUNT.finditer(text))
    if not figures:
        return Pay()
    try:
        for index in range(len(figures)):
            if pay := _pay_at(text, figures, index):
                return pay
    except Invalid as cause:
        raise Invalid(f"{cause}: {quoted(written)}") from None
    if says_unstated(text):
        return Pay()
    raise Invalid(f"cannot be read as pay, such as '£30,000 to £35,000 a year': {quoted(written)}")


def _pay_at(text: str, figures: list[re.Match[str]], index: int) -> Pay | None:
    """The pay that starts with this figure, unless it is a grade, a count of hours or a bonus."""
    ends = figures[index : index + 2]
    between = text[ends[0].end() : ends[-1].start()]
    is_count = not ends[-1]["before"] and _COUNTED.match(text, ends[-1].end())
    if is_count or not _is_range(between):
        ends, between = ends[:1], ""
    following = figures[index + len(ends) :]
    before = text[figures[index - 1].end() if index else 0 : ends[0].start()]
    rest = text[ends[-1].end() :]
    after = text[ends[-1].end() : following[0].start() + 1] if following else rest
    if _NOT_SALARY.match(rest) or _EXTRAS.search(text[: ends[0].start() + 1]):
        return None
    after = _EXTRAS.split(after)[0]
    sign = _currency(ends, after)
    is_money = bool(sign or ends[-1]["multiplier"])
    if not is_money and _COUNTED.match(after):
        return None
    period = _period(ends, "" if index else before, between, after)
    if not is_money and (len(figures) > len(ends) or not (period or _PLAIN.fullmatch(before + after))):
        return None
    low, high = _amounts(ends, period)
    if len(ends) == 1 and _TOP_ONLY.search(before):
        return Pay(None, high, period, sign)
    if len(ends) == 1 and (_BOTTOM_ONLY.search(before) or _OR_MORE.match(rest)):
        return Pay(low, None, period, sign)
    return Pay(low, high, period, sign)


def _is_range(between: str) -> bool:
    """Both "£10 - £12 an hour" and "£10 an hour - £12 an hour" are ranges."""
    joint = _RANGE.search(between)
    if joint is None:
        return False
    words = between[: joint.start()].strip()
    return not words or (len(words.split()) <= 2 and period_in(words) is not None)


def _currency(ends: list[re.Match[str]], after: str) -> str:
    """In "$50,000 a year (CAD)" the code says which dollar."""
    signs = [end[side] for end in ends for side in ("before", "after") if end[side]]
    signs += [sign for sign in _CURRENCY.findall(after) if len(sign) == 3 and sign.isupper()][:1]
    if not signs:
        return "INR" if (ends[-1]["multiplier"] or "").lower() == "lpa" else ""
    exact: str = min(signs, key=lambda sign: len(currencies.candidates(sign)))
    codes = set(currencies.candidates(exact))
    if any(codes.isdisjoint(currencies.candidates(sign)) for sign in signs):
        raise Invalid("names two currencies")
    return exact


def _period(ends: list[re.Match[str]], before: str, between: str, after: str) -> str | None:
    first, last = period_in(between), period_in(after)
    if first and last and first != last:
        raise Invalid("names two periods")
    if (ends[-1]["multiplier"] or "").lower() == "lpa":  # lakhs per annum
        return "year"
    return last or first or period_in(f": {before}")


def _amounts(ends: list[re.Match[str]], period: str | None) -> tuple[float, float]:
    numbers = [_number(end["number"], period) for end in ends]
    scales = [_MULTIPLIERS.get((end["multiplier"] or "").lower(), 1) for end in ends]
    if numbers[0] <= numbers[-1] < 1000:  # "30-35k" and "30k-35"
        scales = [max(scales) if scale == 1 else scale for scale in scales]
    low, high = (amount(round(numbers[i] * scales[i], 4)) for i in (0, -1))
    if high and low > high:
        raise Invalid("starts above its top")
    return low, high


def _number(text: str, period: str | None) -> float:
    if re.fullmatch(r"\d{4,}\.\d+", text):
        return float(text)
    if period == "hour" and re.fullmatch(r"\d+\.\d{3}", text):
        raise Invalid(f"has {text}, whose point may or may not mark thousands")
    number = parse_number(re.sub("['’]", " ", text))
    if number is None:
        raise Invalid(f"has {text}, which is no number")
    return float(number)
