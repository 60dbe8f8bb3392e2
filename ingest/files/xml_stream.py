"""XML, streamed so that a feed may be larger than memory. Declared entities are refused."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import IO
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from ingest import limits
from ingest.errors import IngestError

XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_BLOCK = 64_000
_HTML_ENTITIES = {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
# XML forbids these, but text that was pasted from a word processor has them.
_CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f]")
_CUT_SHORT = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}
_MAX_ELEMENTS = 50_000  # in one record; each takes far more memory than its tag


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def absolute(base: str, address: str) -> str:
    try:
        return urljoin(base, address.strip()) if address.strip() else ""
    except ValueError:
        return address


class XmlStream:
    """Yields each wanted element with its line. Nothing outside those is kept.

    `is_wanted` takes the local names from the root down. The other public methods are the parser's callbacks.
    """

    def __init__(self, text: IO[str], is_wanted: Callable[[list[str]], bool]) -> None:
        self._text, self._is_wanted = text, is_wanted
        self._parser = DefusedXMLParser(target=self)
        self._parser.entity.update(_HTML_ENTITIES)
        # Makes expat look up `&nbsp;` there. No DTD is ever read.
        self._parser.parser.UseForeignDTD(True)
        self._expat = self._parser.parser
        self._names: list[str] = []
        self._bases = [""]
        self._builder: TreeBuilder | None = None
        self._ready: deque[tuple[int, Element]] = deque()
        self._depth = self._elements = self._length = self._skipped_lines = 0
        self._line = 1

    def __iter__(self) -> Iterator[tuple[int, Element]]:
        try:
            for block in self._blocks():
                self._length += len(block)
                self._parser.feed(_CONTROLS.sub(" ", block))
                limits.check_record_length(self._length, self._line)
                yield from self._taken()
            self._parser.close()
            yield from self._taken()
        except DefusedXmlException:
            raise IngestError("It declares XML entities, which Kindred does not read.") from None
        except ParseError as error:
            raise IngestError(self._cause(error)) from None

    def _blocks(self) -> Iterator[str]:
        """Templates leave blank lines above the declaration, where XML allows none."""
        first = self._text.read(_BLOCK)
        start = first.lstrip("\ufeff \t\n")
        self._skipped_lines = first.count("\n", 0, len(first) - len(start))
        yield start
        # expat reads an unfinished token again with each block, so blocks grow with it.
        while block := self._text.read(max(_BLOCK, self._length // 2)):
            yield block

    def _taken(self) -> Iterator[tuple[int, Element]]:
        while self._ready:
            yield self._ready.popleft()

    def _cause(self, error: ParseError) -> str:
        line = error.position[0] + self._skipped_lines
        if error.code in _CUT_SHORT:
            return f"It is XML that is cut short, at line {line:,}."
        return f"It is not valid XML at line {line:,} ({expat.errors.messages[error.code]})."

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._names.append(local_name(tag))
        if len(self._names) > limits.MAX_NESTING:
            raise IngestError(f"The record at line {self._line:,} {limits.TOO_DEEP}.")
        if self._builder is None:
            self._bases.append(absolute(self._bases[-1], attributes.get(XML_BASE, "")) or self._bases[-1])
            if not self._is_wanted(self._names):
                return
            self._builder, self._depth, self._elements = TreeBuilder(), len(self._names), 0
            self._line = self._expat.CurrentLineNumber + self._skipped_lines
            attributes[XML_BASE] = self._bases[-1]
        self._elements += 1
        if self._elements > _MAX_ELEMENTS:
            raise IngestError(f"The record at line {self._line:,} has more than {_MAX_ELEMENTS:,} elements.")
        self._builder.start(tag, attributes)

    def data(self, text: str) -> None:
        if self._builder is not None:
            self._builder.data(text)

    def end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag)
            if len(self._names) == self._depth:
                self._ready.append((self._line, element))
                self._builder, self._length = None, 0
        if self._builder is None:
            self._bases.pop()
        self._names.pop()
