"""Currencies, by ISO 4217 code or by sign."""

import re
import unicodedata
from typing import Any

from django.conf import settings
from price_parser.parser import CURRENCY_CODES

from core.records.fields import Invalid, quoted

_CODES = frozenset(CURRENCY_CODES) | {"SLE", "VES", "MRU", "STN", "XCG", "ZWG"}
# A sign that several currencies share is the site's own if it can be, and else the first.
_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP UYU BRL JMD TTD BBD BSD FJD NAD BND XCD",
    "£": "GBP EGP GIP",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "rs": "INR PKR LKR NPR MUR",
    "us$": "USD",
    "c$": "CAD",
    "ca$": "CAD",
    "a$": "AUD",
    "au$": "AUD",
    "nz$": "NZD",
    "s$": "SGD",
    "sg$": "SGD",
    "hk$": "HKD",
    "mx$": "MXN",
    "nt$": "TWD",
    "r$": "BRL",
    "€": "EUR",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₪": "ILS",
    "₦": "NGN",
    "₱": "PHP",
    "₫": "VND",
    "₴": "UAH",
    "฿": "THB",
    "円": "JPY",
    "元": "CNY",
    "rmb": "CNY",
    "zł": "PLN",
    "kč": "CZK",
    "rm": "MYR",
    "rp": "IDR",
    "r": "ZAR",
    "euro": "EUR",
    "euros": "EUR",
}
_SIGNS |= {"dollars": _SIGNS["$"], "pounds": _SIGNS["£"]}
_ANY_SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
_USUAL_CODES = "|".join(sorted({code for codes in _SIGNS.values() for code in codes.split()} | {"CHF"}))
# Most codes count only in capitals, since "all" and "top" are words.
_ANY_CODE = f"{_USUAL_CODES}|(?-i:{'|'.join(sorted(_CODES))})"
# A code or a sign, for a pattern that ignores case.
PATTERN = rf"(?:(?<![a-z])(?:(?:{_ANY_CODE})(?: ?[$£€])?|{_ANY_SIGN})(?![a-z])|[$£€¥₹])"


def candidates(written: str) -> list[str]:
    """The codes that a code or a sign may stand for."""
    text = unicodedata.normalize("NFKC", written).strip().rstrip(".")
    if signed := _SIGNS.get(text.lower()):
        return signed.split()
    code = text.upper().rstrip("$£€ ")
    return [code] if code in _CODES or code == settings.KINDRED_CURRENCY else []


def currency(value: Any) -> str:
    """The rule for a job's currency."""
    codes = candidates(value) if isinstance(value, str) and len(value) < 10 else []
    if not codes:
        raise Invalid(f"must be a code such as EUR, not {quoted(value)}")
    return meant_by(value)


def meant_by(sign: str, stated: Any = None, country: Any = None) -> str:
    """A stated currency, or else the country, says which dollar is meant. Neither turns pounds into euros."""
    codes = candidates(sign)
    local = [code for code in codes if code[:2] == country]  # a currency's code starts with its country's
    preferred = [str(stated).upper(), *local, settings.KINDRED_CURRENCY, *codes]
    return next((code for code in preferred if code in codes), "")
