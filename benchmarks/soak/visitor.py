"""A person's browser: cookies, pages and forms."""

import itertools
from html.parser import HTMLParser
from ipaddress import IPv6Address
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.soak.ledger import Ledger

# Any other name may be taken for a crawler's, whose views are not stored.
BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
_serial_numbers = itertools.count(1)


class _Forms(HTMLParser):
    """The hidden fields of a page's POST forms, by action."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.by_action: dict[str, dict[str, str]] = {}
        self._hidden: dict[str, str] = {}
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "form":
            self._hidden = {}
            if given.get("method") == "post":
                self.by_action[given.get("action", "")] = self._hidden
        elif tag == "input" and given.get("type") == "hidden":
            self._hidden[given["name"]] = given.get("value", "")


class Visitor:
    def __init__(self, port: int, ledger: Ledger) -> None:
        self._site, self._ledger = f"http://127.0.0.1:{port}/", ledger
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        # Each has a network of its own, out of the range that is kept for documentation.
        address = IPv6Address("2001:db8::1") + (next(_serial_numbers) << 64)
        self._opener.addheaders = [("User-Agent", BROWSER), ("X-Forwarded-For", str(address))]

    def open(self, path: str, form: dict[str, str] | None = None) -> str | None:
        """The page that the request leads to, or None if it was refused."""
        data = None if form is None else urlencode(form).encode()
        try:
            reply = self._opener.open(urljoin(self._site, path), data, timeout=120)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            page: str = reply.read().decode()
        return page if self._ledger.note_reply(f"{'POST' if data else 'GET'} {path}", reply.status) else None

    def submit(self, path: str, action_end: str = "", **typed: str) -> bool:
        """Opens a page, and sends its own form, or else the one whose action has that ending."""
        if (page := self.open(path)) is None:
            return False
        for action, hidden in _Forms(page).by_action.items():
            if action.endswith(action_end) if action_end else action in ("", path):
                return self.open(action or path, hidden | typed) is not None
        self._ledger.wrong_replies.append(f"{path} lacks its form")
        return False
