"""The text of a DOCX file (Office Open XML), in its Transitional and Strict forms.

The two differ only in their namespaces, which are ignored. Only the parts that hold text
are opened, so a broken image or link does no harm.
"""

import io
import posixpath
import sys
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from skills.resumes.limits import MAX_UNPACKED_BYTES, ExitStatus
from skills.resumes.sections import COLUMN_BREAK, MIN_COLUMN_LINES

_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "sym": " • "}
# Formatting, a text box's copy for older readers, and tracked removals.
_UNSEEN = {"pPr", "rPr", "Fallback", "del", "moveFrom"}


def read_docx(data: bytes) -> str:
    with ZipFile(io.BytesIO(data)) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            sys.exit(ExitStatus.UNSUPPORTED)
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            sys.exit(ExitStatus.TOO_LONG)
        main = _related(archive, "", "officeDocument")[0]
        body = fromstring(archive.read(main))
        if _name(body) != "document":  # a workbook or slides
            sys.exit(ExitStatus.UNSUPPORTED)
        headers = [fromstring(archive.read(part)) for part in _related(archive, main, "header")]
        footers = [fromstring(archive.read(part)) for part in _related(archive, main, "footer")]
    return COLUMN_BREAK.join("".join(_pieces(part)) for part in [*headers, body, *footers])


def _related(archive: ZipFile, source: str, kind: str) -> list[str]:
    """The parts of that kind to which a part refers, as far as they exist."""
    members = {name.lower(): name for name in archive.namelist()}
    folder, name = posixpath.split(source)
    listing = members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
    links = list(fromstring(archive.read(listing))) if listing else []
    targets = [link.get("Target", "") for link in links if link.get("Type", "").endswith(f"/{kind}")]
    paths = [posixpath.normpath(posixpath.join("/", folder, target))[1:].lower() for target in targets]
    return [members[path] for path in dict.fromkeys(paths) if path in members]


def _pieces(node: Element) -> Iterator[str]:
    name = _name(node)
    if name in _UNSEEN or (name == "r" and _is_hidden(node)):
        return
    if name == "t":
        yield node.text or ""
    elif name == "txbxContent":  # It is anchored inside another paragraph.
        yield "\n\n"
    elif name == "p" and node.find("{*}pPr/{*}numPr") is not None:
        yield "• "
    elif name in _MARKS:
        yield _MARKS[name]
    for child in node:
        yield from _pieces(child)
    if name == "p":
        yield "\n\n"
    elif name in ("tc", "txbxContent") and len(node.findall("{*}p")) >= MIN_COLUMN_LINES:
        yield COLUMN_BREAK


def _is_hidden(run: Element) -> bool:
    """Templates keep their instructions as hidden text."""
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and not {"0", "false", "off"} & set(vanish.attrib.values())


def _name(node: Element) -> str:
    return node.tag.rpartition("}")[2]
