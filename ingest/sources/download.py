"""Fetching a source's documents over HTTP, within limits. No error quotes more of an address than its host."""

import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

from django.conf import settings
from urllib3 import BaseHTTPResponse, HTTPHeaderDict, Retry, exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from ingest import limits
from ingest.errors import IngestError
from ingest.sources import guard
from ingest.sources.credentials import basic_authorization


@dataclass(frozen=True)
class Limits:
    """docs/sources.md states these."""

    connect_seconds: float = 10
    silent_seconds: float = 30
    # A reply has so long, and a second more for each `min_rate` bytes, so a trickle cannot go on for ever.
    reply_seconds: float = 60
    min_rate: int = 50_000
    total_seconds: float = 30 * 60  # for all of a feed's pages
    total_bytes: int = 2_000 * limits.MB  # likewise
    redirects: int = 5
    attempts: int = 3
    backoff_seconds: float = 1  # doubled for each attempt
    max_wait_seconds: float = 30  # a longer Retry-After is left to the schedule
    max_retry_after: int = 7 * 24 * 3600


LIMITS = Limits()

_BLOCK_BYTES = 64 * 1024
_REDIRECTS = {301, 302, 303, 307, 308}
_TRANSIENT = {408, 425, 429, 500, 502, 503, 504}
_ADVICE = {401: " Check its credentials.", 403: " Check its credentials.", 404: " Check the address."}
_ACCEPT = "application/json, application/xml, application/rss+xml, application/atom+xml, text/csv, */*;q=0.8"
_NETWORK_ERRORS = (OSError, http.client.HTTPException, exceptions.HTTPError)


class Unavailable(IngestError):
    """A failure that may pass."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # in seconds


class Reply(NamedTuple):
    address: str  # after any redirects
    status: int
    headers: HTTPHeaderDict

    @property
    def is_framed(self) -> bool:
        """Otherwise it ends when the connection does, and a broken connection looks the same."""
        is_chunked = "chunked" in self.headers.get("Transfer-Encoding", "").lower()
        return is_chunked or "Content-Length" in self.headers


class Downloader:
    """For one fetch of a source. Its credentials are sent only to the origin of its address."""

    def __init__(self, address: str, header: str) -> None:
        target = guard.parse_address(address)
        self._origin, self._credentials = target.origin, HTTPHeaderDict()
        if target.user_info:
            self._credentials["Authorization"] = basic_authorization(target.user_info)
        if header:
            name, _, value = header.partition(":")
            self._credentials[name.strip()] = value.strip()
        self._ends_at = time.monotonic() + LIMITS.total_seconds
        self._size = 0  # of the documents so far
        self._received = 0  # of the present one

    def get(self, address: str, path: Path, conditions: Mapping[str, str]) -> Reply:
        """Writes the document to `path`, unless the reply to `conditions` is 304. Raises `IngestError`."""
        for attempt in range(LIMITS.attempts - 1):
            try:
                return self._follow_redirects(address, path, conditions)
            except Unavailable as error:
                if error.retry_after > LIMITS.max_wait_seconds:
                    raise
                time.sleep(max(error.retry_after, LIMITS.backoff_seconds * 2**attempt))
        return self._follow_redirects(address, path, conditions)

    def _follow_redirects(self, address: str, path: Path, conditions: Mapping[str, str]) -> Reply:
        for _ in range(LIMITS.redirects + 1):
            with self._request(address, conditions) as response:
                location = response.headers.get("Location")
                if location and response.status in _REDIRECTS:
                    address = resolved_link(address, location)
                    continue
                if response.status == HTTPStatus.OK:
                    self._save(response, path)
                elif not (conditions and response.status == HTTPStatus.NOT_MODIFIED):
                    raise _status_error(response)
            self._size += self._received
            return Reply(address, response.status, response.headers)
        raise IngestError(f"The address redirects more than {LIMITS.redirects} times.")

    @contextmanager
    def _request(self, address: str, conditions: Mapping[str, str]) -> Iterator[BaseHTTPResponse]:
        target = guard.parse_address(address)
        if time.monotonic() > self._ends_at:
            raise _too_slow(target.origin)
        headers = self._headers(target) | conditions
        self._received = 0
        try:
            with closing(_connect(target.origin)) as connection, self._deadline(connection, target.origin):
                connection.timeout = LIMITS.silent_seconds
                connection.request("GET", target.path, headers=headers, preload_content=False)
                with connection.getresponse() as response:
                    yield response
        except _NETWORK_ERRORS as error:
            raise _network_error(error, target.origin) from None

    def _headers(self, target: guard.Target) -> HTTPHeaderDict:
        origin, own = target.origin, self._origin
        agent = f"Kindred (+{settings.KINDRED_URL})" if settings.KINDRED_URL else "Kindred"
        headers = HTTPHeaderDict({"User-Agent": agent, "Accept": _ACCEPT, "Accept-Encoding": "gzip"})
        is_upgrade = own == ("http", origin.host, 80) and origin == ("https", own.host, 443)
        if origin == own or is_upgrade:
            headers.update(self._credentials)
        headers["Host"] = origin.authority
        return headers

    @contextmanager
    def _deadline(self, connection: HTTPConnection, origin: guard.Origin) -> Iterator[None]:
        """A socket's timeout starts again with each byte, so a thread cuts off a reply that only trickles."""
        done, overdue = threading.Event(), threading.Event()
        sock, started = connection.sock, time.monotonic()

        def seconds_left() -> float:
            ends_at = started + LIMITS.reply_seconds + self._received / LIMITS.min_rate
            return min(ends_at, self._ends_at) - time.monotonic()

        def watch() -> None:
            while (left := seconds_left()) > 0:
                if done.wait(left):
                    return
            overdue.set()
            with suppress(OSError):
                socket.socket.shutdown(sock, socket.SHUT_RDWR)  # beneath TLS, whose state is the reader's

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            done.set()
            if overdue.is_set():  # a reply of no stated length seems to have ended well
                raise _too_slow(origin) from None

    def _save(self, response: BaseHTTPResponse, path: Path) -> None:
        self._check_size(response.length_remaining or 0)
        try:
            with path.open("wb") as file:
                for block in _blocks(response):
                    self._received += len(block)
                    self._check_size(self._received)
                    limits.check_packing(self._received, response.tell())
                    file.write(block)
        except OSError as error:  # urllib3 wraps the socket's, so this is the disk's
            raise IngestError(f"The feed could not be written to the home folder: {error.strerror}.") from None

    def _check_size(self, size: int) -> None:
        if self._size + size > LIMITS.total_bytes:
            raise IngestError(f"The feed is larger than {LIMITS.total_bytes / limits.MB:,g} MB, which is the limit.")


def _blocks(response: BaseHTTPResponse) -> Iterator[bytes]:
    """`stream` would not count the packed bytes of a chunked reply."""
    while block := response.read(_BLOCK_BYTES):
        yield block


def resolved_link(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        raise IngestError("The server leads on to an address that is not valid.") from None


def _connect(origin: guard.Origin) -> HTTPConnection:
    """To an IP address that the guard has passed. The certificate is checked against the host's name."""
    *others, last = guard.resolve(origin)[:4]
    for address in others:
        with suppress(exceptions.ConnectTimeoutError):  # a refusal is one too
            return _connect_to(address, origin)
    return _connect_to(last, origin)


def _connect_to(address: str, origin: guard.Origin) -> HTTPConnection:
    timeout = LIMITS.connect_seconds
    connection = HTTPConnection(address, origin.port, timeout=timeout)
    if origin.scheme == "https":
        connection = HTTPSConnection(address, origin.port, timeout=timeout, server_hostname=origin.hostname)
    try:
        connection.connect()
    except BaseException:
        connection.close()
        raise
    return connection


def _status_error(response: BaseHTTPResponse) -> IngestError:
    status = response.status
    words = f"{status} {http.client.responses.get(status, '')}".strip()  # not the server's own, which could be anything
    message = f"The server answered {words}.{_ADVICE.get(status, '')}"
    if status not in _TRANSIENT:
        return IngestError(message)
    wait = None
    with suppress(exceptions.InvalidHeader, ValueError):
        wait = Retry(retry_after_max=LIMITS.max_retry_after).get_retry_after(response)
    return Unavailable(message, wait or 0)


def _too_slow(origin: guard.Origin) -> IngestError:
    return IngestError(f"{origin.host} took too long to send the feed.")


def _network_error(error: Exception, origin: guard.Origin) -> IngestError:
    """A server that hangs is not tried again at once, which would treble the wait."""
    host = origin.host
    match error:
        case socket.gaierror():
            return Unavailable(f"The name {host} could not be resolved.")
        case exceptions.NewConnectionError():
            return Unavailable(f"No connection could be made to {origin.authority}.")
        case TimeoutError() | exceptions.TimeoutError():
            return IngestError(f"{host} did not answer in time.")
        case ssl.SSLCertVerificationError():
            return IngestError(f"The certificate of {host} is not trusted: {error.verify_message.rstrip('.')}.")
        case ssl.SSLError():
            return IngestError(f"No secure connection could be made to {origin.authority}.")
        case exceptions.DecodeError():
            return IngestError(f"{host} sent a compressed reply that is damaged.")
    return Unavailable(f"The reply from {host} was cut short, or is not HTTP.")
