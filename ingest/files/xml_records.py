"""XML feeds: each job's element is a record, and its children are the columns."""

import html
import re
from collections import defaultdict
from collections.abc import Generator
from contextlib import closing
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from core.records.markup import BLOCKS, FORMATTING
from ingest import limits
from ingest.errors import IngestError
from ingest.files import Line, ParsedFile, Rows
from ingest.files.source import Source
from ingest.files.xml_stream import XML_BASE, XmlStream, absolute, local_name
from ingest.publishers.formats import ATOM, INDEED, RSS

_FORMATS_BY_ROOT = {"rss": RSS, "rdf": RSS, "feed": ATOM, "source": INDEED}
_RECORDS = {"job", "item", "entry", "vacancy", "position", "posting"}
_DEEPEST_RECORD = 4
_HTML = BLOCKS | FORMATTING | {"span", "font"}
_PROSE = {"description", "content", "summary", "encoded", "title"}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]{1,40})["']""")


def declared_encoding(source: Source) -> str:
    """Empty for Unicode and Western European text, which is told by its bytes, since those are often misdeclared."""
    declaration = _DECLARATION.match(source.head(200))
    name = declaration[1].decode() if declaration else ""
    if not name or re.fullmatch(r"utf.*|.*ascii|iso.?8859.1|latin.?1|.*1252", name, re.IGNORECASE):
        return ""
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise IngestError(f"It declares the encoding {name}, which is not known. Name one with --encoding.") from None
    return name


def read_xml(source: Source) -> ParsedFile:
    root, record = _outline(source)
    known = _FORMATS_BY_ROOT.get(root)
    if known is ATOM and record not in ("", "entry"):
        known = None
    if not (known or record):
        raise IngestError(f"It is XML, but no feed of jobs: its <{root:.40}> holds no <job>, <item> or <entry>.")
    rows = partial(_rows, source, record)
    name = known.name if known else ""
    file = ParsedFile(rows, "line", has_end_tag=True, format=name)
    return file._replace(next_page=partial(_next_link, source)) if known in (RSS, ATOM) else file


def _is_record(names: list[str]) -> bool:
    return 1 < len(names) <= _DEEPEST_RECORD and names[-1].lower() in _RECORDS


def _outline(source: Source) -> tuple[str, str]:
    """The names of the root and of the first record."""
    roots: list[str] = []

    def is_wanted(names: list[str]) -> bool:
        roots[:] = names[:1]
        return _is_record(names)

    with source.text() as text:
        first = next(iter(XmlStream(text, is_wanted)), None)
    return roots[0].lower(), local_name(first[1].tag).lower() if first else ""


def _with_links(source: Source, record: str) -> Generator[tuple[int, Element], None, None]:
    """The records, and the feed's own links."""

    def is_wanted(names: list[str]) -> bool:
        if names[-1] == "link":
            return names[1:-1] in ([], ["channel"])
        return _is_record(names) and record in ("", names[-1].lower())

    with source.text() as text:
        yield from XmlStream(text, is_wanted)


def _rows(source: Source, record: str) -> Rows:
    home = ""
    with closing(_with_links(source, record)) as elements:
        for line, element in elements:
            base = absolute(home, element.attrib.pop(XML_BASE)) or home
            if local_name(element.tag) == "link":
                home = home or absolute(base, element.get("href") or element.text or "")
                continue
            _resolve_links(element, base)
            members = _members(element)
            limits.check_width(len(members))
            yield Line(line), tuple(members), list(members.values())


def _next_link(source: Source, address: str) -> str:
    """A paged feed's, by RFC 5005."""
    with closing(_with_links(source, "")) as elements:
        for _, element in elements:
            if local_name(element.tag) == "link" and element.get("rel") == "next":
                return absolute(element.attrib[XML_BASE], element.get("href", ""))
    return ""


def _resolve_links(record: Element, base: str) -> None:
    for link in record:
        if local_name(link.tag) != "link":
            continue
        own_base = absolute(base, link.attrib.pop(XML_BASE, "")) or base
        if "href" in link.attrib:
            link.set("href", absolute(own_base, link.attrib["href"]))
        else:
            link.text = absolute(own_base, link.text or "")


def _members(element: Element) -> dict[str, Any]:
    """Its attributes and children by local name. A name that repeats gives a list."""
    members: dict[str, Any] = {local_name(name): value for name, value in element.items()}
    namespace = element.tag.rpartition("}")[0]
    own: dict[str, list[Element]] = defaultdict(list)
    foreign: dict[str, list[Element]] = defaultdict(list)
    for child in element:
        its_namespace, _, name = child.tag.rpartition("}")
        (own if its_namespace == namespace else foreign)[name].append(child)
    for name, children in (foreign | own).items():  # <media:title> is not the <title>
        values = [_value(child, name) for child in children]
        members[name] = values if len(values) > 1 else values[0]
        if isinstance(values[0], str):
            members |= {f"{name}.{local_name(key)}": value for key, value in children[0].items()}
    return members


def _value(element: Element, name: str) -> Any:
    text = (element.text or "").strip()
    if not len(element):
        return text if text or not element.attrib else _members(element)
    is_mixed = text or any((child.tail or "").strip() for child in element)
    if is_mixed or (name.lower() in _PROSE and any(local_name(child.tag).lower() in _HTML for child in element)):
        return _inner_html(element).strip()
    return _members(element)


def _inner_html(element: Element) -> str:
    """Markup that stands in the feed as elements, as Atom's XHTML does."""
    parts = [html.escape(element.text or "", quote=False)]
    for child in element:
        tag = local_name(child.tag)
        href = f' href="{html.escape(child.attrib["href"])}"' if "href" in child.attrib else ""
        end = "" if tag in ("br", "hr") else f"</{tag}>"
        parts += [f"<{tag}{href}>", _inner_html(child), end, html.escape(child.tail or "", quote=False)]
    return "".join(parts)
