"""A program that turns a résumé on standard input into text on standard output, or exits with an `ExitStatus`.

A small PDF or DOCX can unpack to any size and take any time to parse. In a process of its own it can be capped as a
whole, and the web worker neither stalls nor holds the parsers in memory.
"""

import sys

from skills.resumes.limits import MAX_CHARACTERS, ExitStatus, limit_this_process

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


def read_text(data: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(data).best()
    if match is None or "\0" in str(match) or data.startswith(b"{\\rtf"):
        sys.exit(ExitStatus.UNSUPPORTED)
    return str(match)


def read(data: bytes) -> str:
    """The text of a file, whose kind is told from its content: names and media types are often wrong."""
    if data.startswith(b"PK\x03\x04"):
        from skills.resumes.word import read_docx

        return read_docx(data)
    if data.startswith(_OFFICE_CONTAINER):
        sys.exit(ExitStatus.ENCRYPTED if "EncryptedPackage".encode("utf-16-le") in data else ExitStatus.UNSUPPORTED)
    if b"%PDF-" in data[:1024]:
        from skills.resumes.pdf import read_pdf

        return read_pdf(data)
    return read_text(data)


def main() -> None:
    limit_this_process()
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
