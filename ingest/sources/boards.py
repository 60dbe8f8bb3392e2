"""From the address that an operator knows to the address of the feed behind it."""

import re
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from jobs.models import MAX_SOURCE_NAME

_NAME = r"(?P<name>[\w.-]+)"
_GREENHOUSE = "https://boards-api.greenhouse.io/v1/boards/{name}/jobs"
_LEVER = "https://api{region}.lever.co/v0/postings/{name}"
_GREENHOUSE_QUERY = {"content": "true", "pay_transparency": "true"}  # for descriptions, and for pay
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")


class _Board(NamedTuple):
    pattern: str  # for an address without its scheme
    feed: str
    query: dict[str, str]
    kept: tuple[str, ...] = ()  # parameters that the feed takes too


_LEVER_FILTERS = ("location", "commitment", "team", "department", "level", "limit")
_BOARDS = (
    _Board(rf"(job-)?boards(\.eu)?\.greenhouse\.io/embed/job_board\?(.*&)?for={_NAME}", _GREENHOUSE, _GREENHOUSE_QUERY),
    _Board(rf"(job-)?boards(\.eu)?\.greenhouse\.io/{_NAME}/?($|[?#])", _GREENHOUSE, _GREENHOUSE_QUERY),
    _Board(rf"(boards-)?api\.greenhouse\.io/v1/boards/{_NAME}(/jobs)?/?($|[?#])", _GREENHOUSE, _GREENHOUSE_QUERY),
    _Board(rf"jobs(?P<region>(\.eu)?)\.lever\.co/{_NAME}/?($|[?#])", _LEVER, {"mode": "json"}, _LEVER_FILTERS),
    _Board(
        rf"api(?P<region>(\.eu)?)\.lever\.co/v0/postings/{_NAME}/?($|[?#])", _LEVER, {"mode": "json"}, _LEVER_FILTERS
    ),
)


def _find_board(address: str) -> tuple[_Board, dict[str, str]] | None:
    for board in _BOARDS:
        if found := re.match(board.pattern, address.partition("://")[2], re.IGNORECASE):
            return board, found.groupdict()
    return None


def feed_address(address: str) -> str:
    """The API behind a hosted job board. Any other address is its own feed."""
    found = _find_board(address)
    if found is None:
        return address
    board, parts = found
    kept = [pair for pair in parse_qsl(urlsplit(address).query) if pair[0] in board.kept]
    return f"{board.feed.format(**parts)}?{urlencode([*board.query.items(), *kept])}"


def suggested_name(address: str) -> str:
    """A hosted board's own name, or else the host."""
    found = _find_board(address)
    name = found[1]["name"] if found else (urlsplit(address).hostname or "").removeprefix("www.")
    return re.sub(r"[^\w.-]+", "-", name)[: MAX_SOURCE_NAME - 4].strip(".-") or "feed"


class _FeedLinks(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        is_alternate = tag == "link" and "alternate" in values.get("rel", "").lower().split()
        if is_alternate and values.get("type", "").lower() in _FEED_TYPES and values.get("href"):
            # A company's site announces its news in the same way, and those are no jobs.
            about = f"{values.get('title', '')} {values['href']}"
            if (
                re.search(r"job|career|vacanc|position|opening", about, re.IGNORECASE)
                and "comment" not in about.lower()
            ):
                self.found.append(values["href"])


def announced_feed(html: str) -> str:
    """The link to a feed of jobs in a web page's head (feed autodiscovery), or nothing."""
    parser = _FeedLinks()
    parser.feed(html)
    return parser.found[0] if parser.found else ""
