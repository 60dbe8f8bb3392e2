"""Where the next page of a JSON reply is, and whether it has one."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from ingest.paths import value_at

_NEXT = "next", "links.next", "links.next.href", "_links.next.href", "next_page_url", "paging.next", "meta.next"
_SECTIONS = "", "meta.", "paging.", "pagination.", "meta.pagination."
_TOTALS = "total", "total_count", "total_results", "total_jobs", "total_found", "count"
_MORE = "has_more", "has_next", "has_next_page", "next", "next_page", "next_cursor", "next_page_token"


def _values(envelope: Mapping[str, Any], names: tuple[str, ...]) -> Iterator[Any]:
    return (value_at(dict(envelope), section + name) for section in _SECTIONS for name in names)


def stated_total(envelope: Mapping[str, Any]) -> int:
    """How many records it says that all its pages hold, or 0."""
    return max((total for total in _values(envelope, _TOTALS) if type(total) is int), default=0)


def says_more(envelope: Mapping[str, Any]) -> bool:
    return any(value and isinstance(value, int | str) for value in _values(envelope, _MORE))


def named_in(envelope: dict[str, Any]) -> str:
    """Not a cursor or a page's number, since nothing says which parameter would take it."""
    for path in _NEXT:
        address = value_at(envelope, path)
        if isinstance(address, str) and ("/" in address or "?" in address):
            return address
    return ""


def after_skipping(address: str, count: int) -> str:
    """Lever gives all its postings, unless the address has a `limit`. A full page may then have a next."""
    parts = urlsplit(address)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    limit, skip = (dict(pairs).get(name, "0") for name in ("limit", "skip"))
    if not (limit.isdecimal() and skip.isdecimal() and 0 < int(limit) <= count):
        return ""
    others = [pair for pair in pairs if pair[0] != "skip"]
    return parts._replace(query=urlencode([*others, ("skip", str(int(skip) + count))])).geturl()
