"""Keeping a source's credentials out of sight.

A key may be anywhere in an address after its host, so no more of one is ever shown.
"""

import re
from base64 import b64encode
from urllib.parse import unquote, unquote_plus, urlsplit

HIDDEN = "[hidden]"
# Shorter values, such as `true` or a page's number, would blot out much of a message.
_MIN_SECRET = 6


def shown_address(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/…" if address else ""


def basic_authorization(user_info: str) -> str:
    """The header's value for an address's `user:password`."""
    user, _, password = user_info.partition(":")
    return "Basic " + b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()


class Redactor:
    """Hides a source's credentials in a message, which may quote a server that echoes them."""

    def __init__(self, address: str, header: str) -> None:
        secrets = sorted(_secrets(address, header), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole_or_cut, secrets))) if secrets else None

    def __call__(self, message: str) -> str:
        return self._pattern.sub(HIDDEN, message) if self._pattern else message


def _secrets(address: str, header: str) -> set[str]:
    parts = urlsplit(address)
    user_info = parts.netloc.rpartition("@")[0]
    possible = [pair.split("=", 1)[-1] for pair in parts.query.split("&")]
    possible += [step for step in parts.path.split("/") if not step.isalpha()]
    possible += [parts.path, parts.username or "", *header.partition(":")[2].split()]
    if user_info:
        possible.append(basic_authorization(user_info).split()[1])
    found = [value for value in possible if len(value) >= _MIN_SECRET]
    found += [parts.password or "", *header.partition(":")[2].split()[-1:]]
    return {spell(value) for value in found if value for spell in (str, unquote, unquote_plus)}


def _whole_or_cut(secret: str) -> str:
    """A pattern. An error quotes only the start of a long value."""
    whole = re.escape(secret)
    if len(secret) < _MIN_SECRET:
        return rf"(?<!\w){whole}(?!\w)"
    return rf"{whole}|{re.escape(secret[:_MIN_SECRET])}\S*?(?=\.\.\.)"
