"""A program that turns a résumé on standard input into text on standard output, or exits with an `ExitStatus`.

A small PDF or DOCX can unpack to any size and take any time to parse. In a process of its own it can be capped as a
whole, and the web worker neither stalls nor holds the parsers in memory.
"""

import io
import re
import resource
import sys
import zipfile
from enum import IntEnum

MAX_CHARACTERS = 200_000
MAX_PAGES = 50
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_STREAM_BYTES = 10 * 2**20
MAX_MEMORY_BYTES = 400 * 2**20
MAX_CPU_SECONDS = 5

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {f"{_WORD}p": "\n\n", f"{_WORD}br": "\n", f"{_WORD}tab": "\t", f"{_WORD}noBreakHyphen": "-"}
_WORD_PARTS = re.compile(r"wordprocessingml\.(document\.main|header|footer)\+xml")
# Word stores a text box twice: once more in here, for older readers.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


class ExitStatus(IntEnum):
    """Clear of those that Python uses."""

    DAMAGED = 10
    ENCRYPTED = 11
    NO_TEXT = 12
    TOO_LONG = 13
    UNSUPPORTED = 14


def read_pdf(data: bytes) -> str:
    import pypdf

    pypdf.overwrite_configuration(zlib_maximum_output_length=MAX_STREAM_BYTES)
    try:
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        if len(pages) > MAX_PAGES:
            sys.exit(ExitStatus.TOO_LONG)
        return "\n\n".join(page.extract_text() for page in pages)
    except pypdf.errors.FileNotDecryptedError:
        sys.exit(ExitStatus.ENCRYPTED)
    except pypdf.errors.LimitReachedError:
        sys.exit(ExitStatus.TOO_LONG)


def read_docx(data: bytes) -> str:
    import docx
    from docx.opc.part import XmlPart
    from lxml.etree import strip_elements

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            sys.exit(ExitStatus.UNSUPPORTED)
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            sys.exit(ExitStatus.TOO_LONG)
    pieces = []
    for part in docx.Document(io.BytesIO(data)).part.package.iter_parts():
        if isinstance(part, XmlPart) and _WORD_PARTS.search(part.content_type):
            strip_elements(part.element, _FALLBACK)
            pieces += [_WORD_MARKS.get(node.tag) or node.text for node in part.element.iter(f"{_WORD}t", *_WORD_MARKS)]
    return "".join(filter(None, pieces))


def read_text(data: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(data).best()
    if match is None or "\0" in str(match) or data.startswith(b"{\\rtf"):
        sys.exit(ExitStatus.UNSUPPORTED)
    return str(match)


def read(data: bytes) -> str:
    """The text of a file, whose kind is told from its content: names and media types are often wrong."""
    if data.startswith(b"PK\x03\x04"):
        return read_docx(data)
    if data.startswith(_OFFICE_CONTAINER):
        sys.exit(ExitStatus.ENCRYPTED if "EncryptedPackage".encode("utf-16-le") in data else ExitStatus.UNSUPPORTED)
    return read_pdf(data) if b"%PDF-" in data[:1024] else read_text(data)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would be a copy of the résumé.
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    if sys.platform == "linux":  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        text = read(sys.stdin.buffer.read()).strip()
    except MemoryError:
        sys.exit(ExitStatus.TOO_LONG)
    except ImportError:
        raise
    except Exception:  # The parsers raise errors of every kind on broken files.
        sys.exit(ExitStatus.DAMAGED)
    if len(text) > MAX_CHARACTERS:
        sys.exit(ExitStatus.TOO_LONG)
    if not any(character.isalpha() for character in text):
        sys.exit(ExitStatus.NO_TEXT)
    sys.stdout.buffer.write(text.encode(errors="replace"))


if __name__ == "__main__":
    main()
