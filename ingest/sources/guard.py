"""Which addresses may be fetched: the guard against server-side request forgery (SSRF)."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from urllib3.util import parse_url

from ingest.errors import IngestError

MAX_ADDRESS = 8_000
_PORTS = {"http": 80, "https": 443}
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# `is_global` passes some of these, which reach a cloud's metadata service or tunnel to any IPv4 address.
_REFUSED = [ip_network(block) for block in ("192.0.0.0/24", "168.63.129.16/32", "2001::/32", "2002::/16")]


class Origin(NamedTuple):
    scheme: str
    host: str  # in lower case and ASCII; an IPv6 address has its brackets
    port: int

    @property
    def authority(self) -> str:
        return self.host if self.port == _PORTS[self.scheme] else f"{self.host}:{self.port}"

    @property
    def hostname(self) -> str:
        return self.host.strip("[]")

    @property
    def is_allowed(self) -> bool:
        names = {self.host, self.hostname, f"{self.host}:{self.port}"}
        return not names.isdisjoint(settings.KINDRED_SOURCE_HOSTS)


class Target(NamedTuple):
    origin: Origin
    user_info: str
    path: str  # with the query, escaped for a request


def parse_address(address: str) -> Target:
    """Raises `IngestError` for one that may not be fetched, as far as can be told without resolving it."""
    if len(address) > MAX_ADDRESS:
        raise IngestError(f"The address is longer than {MAX_ADDRESS:,} characters, which is the limit.")
    if not address.lower().startswith(("http://", "https://")):
        raise IngestError("Only addresses that start with http:// or https:// are fetched.")
    try:
        url = parse_url(address)
        urlsplit(address)  # which shows it, and must be able to
        (url.host or "").encode("idna")  # as the resolver will
    except ValueError:  # its message may hold the address
        raise IngestError("The address has no valid host and port.") from None
    if not (url.scheme and url.host):
        raise IngestError("The address has no host.")
    origin = Origin(url.scheme, url.host, url.port or _PORTS[url.scheme])
    with suppress(ValueError):
        _check(origin, ip_address(origin.hostname))
    return Target(origin, url.auth or "", url.request_uri)


def resolve(origin: Origin) -> list[str]:
    """The IP addresses to connect to. Asking the resolver a second time could give others (DNS rebinding)."""
    found = socket.getaddrinfo(origin.hostname, origin.port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(info[4][0]) for info in found))
    for address in addresses:
        _check(origin, ip_address(address))
    return addresses


def _check(origin: Origin, address: IPv4Address | IPv6Address) -> None:
    if not (origin.is_allowed or is_public(address)):
        raise IngestError(
            f"{origin.host} is not a public address, so it is not fetched. "
            "If it is your own, name it in KINDRED_SOURCE_HOSTS."
        )


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:  # how a host with only IPv6 reaches the IPv4 address in the last 32 bits
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    is_refused = any(address in block for block in _REFUSED)
    return address.is_global and not (address.is_multicast or is_refused)
