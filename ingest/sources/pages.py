"""A feed's pages, fetched into files before any is loaded."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from requests.utils import parse_header_links

from ingest.columns import ColumnMapper
from ingest.errors import IngestError
from ingest.files.formats import parse_file
from ingest.files.source import open_source
from ingest.importers import IMPORTERS
from ingest.loading import File
from ingest.options import Options
from ingest.sources.boards import announced_feed, feed_address
from ingest.sources.download import Downloader, Reply, resolved_link
from ingest.sources.models import JobSource

MAX_PAGES = 1_000
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_HEAD_BYTES = 200_000  # of a web page, in which its feed is looked for


class Fetched(NamedTuple):
    files: list[File]  # none if the feed is not modified
    format: str = ""
    validators: Mapping[str, str] = {}


class _Page(NamedTuple):
    file: File
    format: str
    is_empty: bool
    next: str
    digest: str
    has_marked_end: bool  # as XML and JSON have, and lines have not


def fetch_pages(source: JobSource, options: Options, folder: Path, conditions: Mapping[str, str]) -> Fetched:
    """Raises `IngestError` unless every page arrives whole."""
    address = feed_address(source.address)
    downloader = Downloader(address, source.header)
    path = folder / "1"
    reply = downloader.get(address, path, conditions)
    if reply.status == HTTPStatus.NOT_MODIFIED:
        return Fetched([], validators=conditions)
    validators = _validators(reply)
    if link := _feed_behind(path, reply):
        reply, validators = downloader.get(link, path, {}), {}
    pages = [_whole_page(downloader, path, reply, options, "The feed")]
    while pages[-1].next:
        page = _next_page(pages, downloader, folder, options)
        validators = {}  # the first page's say nothing of the others
        if page.is_empty and not page.next:  # how a feed that is paged by offset ends
            break
        pages.append(page)
    return Fetched([page.file for page in pages], pages[0].format, validators)


def _next_page(pages: list[_Page], downloader: Downloader, folder: Path, options: Options) -> _Page:
    number = len(pages) + 1
    if number > MAX_PAGES:
        raise IngestError(f"The feed has more than {MAX_PAGES:,} pages, which is the limit.")
    name, path = f"Page {number}", folder / str(number)
    try:
        reply = downloader.get(pages[-1].next, path, {})
    except IngestError as error:
        error.args = (f"{name}: {error}",)
        raise
    page = _whole_page(downloader, path, reply, options, name)
    if any(page.digest == earlier.digest for earlier in pages):
        raise IngestError(f"{name} repeats an earlier page, so the end of the feed cannot be found.")
    return page


def _whole_page(downloader: Downloader, path: Path, reply: Reply, options: Options, name: str) -> _Page:
    """Where nothing would show a cut at a line break, it is fetched twice, and the longer copy is kept."""
    page = _read_page(path, reply, options, name)
    if reply.is_framed or page.has_marked_end:
        return page
    second = path.with_suffix(".again")
    reply = downloader.get(reply.address, second, {})
    if second.stat().st_size <= path.stat().st_size:
        return page
    second.replace(path)
    return _read_page(path, reply, options, name)


def _read_page(path: Path, reply: Reply, options: Options, name: str) -> _Page:
    file = File(name + _suffix(reply), partial(path.open, "rb"))
    try:
        with file.open() as stream, open_source(file.name, stream, options.encoding) as content:
            parsed = parse_file(content, ColumnMapper(IMPORTERS["jobs"], options))
            link = _link_header(reply) or parsed.next_page(reply.address)
            with closing(parsed.rows()) as rows:
                is_empty = next(rows, None) is None
            digest = content.digest
    except IngestError as error:
        raise IngestError(f"{name}: {error}") from None
    following = resolved_link(reply.address, link) if link else ""
    return _Page(file, parsed.format, is_empty, following, digest, parsed.has_end_tag or parsed.unit != "line")


def _feed_behind(path: Path, reply: Reply) -> str:
    """The feed that a web page announces, which lists more than the page's own markup does."""
    if "html" not in reply.headers.get("Content-Type", ""):
        return ""
    with path.open("rb") as file:
        link = announced_feed(file.read(_HEAD_BYTES).decode(errors="replace"))
    return resolved_link(reply.address, link) if link else ""


def _suffix(reply: Reply) -> str:
    """JSON Lines is the one format that is not told from how it starts."""
    kind = reply.headers.get("Content-Type", "")
    path = reply.address.partition("?")[0].removesuffix(".gz")
    return ".jsonl" if "ndjson" in kind or "jsonl" in kind or path.endswith((".jsonl", ".ndjson")) else ""


def _link_header(reply: Reply) -> str:
    links = parse_header_links(reply.headers.get("Link", ""))
    return next((link["url"] for link in links if "next" in link.get("rel", "").lower().split()), "")


def _validators(reply: Reply) -> dict[str, str]:
    given = {condition: reply.headers.get(name, "") for name, condition in _CONDITIONS.items()}
    return {name: value for name, value in given.items() if value and value.isascii() and value.isprintable()}
