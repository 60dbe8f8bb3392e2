"""HTML rewritten with every element closed in order, so that a parser has nothing costly to repair.

A parser copies each unclosed <b> or <a> into every later paragraph, and searches the open elements at each tag.
"""

from html import escape

from core.records.markup import BLOCKS, FORMATTING, Tag, pieces

MAX_DEPTH = 24
MAX_FORMATS = 4
_CELLS = {"td", "th"}
# The open elements that a start tag ends, as HTML lets their end tags be left out. Any block ends a paragraph.
_ENDED_BY = {"li": {"li"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"}, "td": _CELLS, "th": _CELLS, "tr": {"tr", *_CELLS}}


def well_nested(markup: str) -> str:
    """The blocks, formatting, links and text of some HTML. A link's address is not checked."""
    writer = _Writer()
    for piece in pieces(markup):
        if isinstance(piece, str):
            writer.text(piece)
        elif piece.name == "br":
            writer.parts.append("<br>")
        elif piece.name in BLOCKS:
            writer.block(piece)
        elif piece.name in FORMATTING:
            writer.format(piece)
    writer.finish()
    return "".join(writer.parts)


class _Writer:
    """Formatting is written only round text, so it never holds a block."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._blocks: list[str] = []
        self._formats: dict[str, str] = {}  # the start tags in force, by name
        self._written: list[str] = []  # those of them that are open in `parts`

    def text(self, text: str) -> None:
        if text.strip():
            for name, start_tag in self._formats.items():
                if name not in self._written:
                    self.parts.append(start_tag)
                    self._written.append(name)
        self.parts.append(escape(text, quote=False))

    def format(self, tag: Tag) -> None:
        if tag.is_end or tag.name == "a":
            if tag.name in self._written:
                self._close_formats(self._written.index(tag.name))
            self._formats.pop(tag.name, None)
        if not tag.is_end and len(self._formats) < MAX_FORMATS:
            self._formats[tag.name] = f'<a href="{escape(tag.href)}">' if tag.name == "a" else f"<{tag.name}>"

    def block(self, tag: Tag) -> None:
        self._close_formats(0)
        if not tag.is_end:
            self._open_block(tag.name)
        elif tag.name in self._blocks:
            while self._close_block() != tag.name:
                pass
        elif self.parts:  # It closes nothing, but the words on each side of it stay apart.
            self.parts.append(" ")

    def finish(self) -> None:
        self._close_formats(0)
        while self._blocks:
            self._close_block()

    def _open_block(self, name: str) -> None:
        ended = _ENDED_BY.get(name, ())
        while self._blocks and (self._blocks[-1] == "p" or self._blocks[-1] in ended):
            self._close_block()
        if len(self._blocks) == MAX_DEPTH:
            self._close_block()
        self.parts.append(f"<{name}>")
        if name != "hr":
            self._blocks.append(name)

    def _close_block(self) -> str:
        name = self._blocks.pop()
        self.parts.append(f"</{name}>")
        return name

    def _close_formats(self, kept: int) -> None:
        while len(self._written) > kept:
            name = self._written.pop()
            self.parts.append(f"</{name}>")
            if name == "a":  # An address may be long, so it is written once.
                del self._formats[name]
