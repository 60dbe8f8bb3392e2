"""Where the next page of a JSON reply is."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from ingest.paths import value_at

_NEXT = "next", "links.next", "links.next.href", "_links.next.href", "next_page_url", "paging.next", "meta.next"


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
