"""The text of a PDF. PDFium finds the characters and word gaps, and `layout` their order."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator

import pypdfium2
from pypdfium2 import raw

from skills.resumes.layout import Run, page_text
from skills.resumes.limits import MAX_CHARACTERS, MAX_PAGES, ExitStatus
from skills.resumes.sections import COLUMN_BREAK

_LINE_END_HYPHENS = {"\x02", "\ufffe"}  # PDFium's marks


def read_pdf(data: bytes) -> str:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            sys.exit(ExitStatus.ENCRYPTED)
        raise
    if len(document) > MAX_PAGES:
        sys.exit(ExitStatus.TOO_LONG)
    texts: list[str] = []
    for page in document:
        characters = page.get_textpage()
        if sum(map(len, texts)) + characters.count_chars() > MAX_CHARACTERS:
            sys.exit(ExitStatus.TOO_LONG)
        for runs in _runs_by_direction(characters):
            texts.append(page_text(runs, is_first=not texts))
        page.close()
    # PDFium gives a character outside the Basic Multilingual Plane as two surrogates.
    return COLUMN_BREAK.join(texts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _runs_by_direction(page: pypdfium2.PdfTextPage) -> list[list[Run]]:
    """The main text first, then any that is set sideways."""
    directions: dict[int, list[Run]] = defaultdict(list)
    for turns, character, follows_space in _characters(page):
        runs = directions[turns]
        if runs and runs[-1].adjoins(character):
            runs[-1].extend(character, " " * follows_space)
        else:
            runs.append(character)
    return sorted(directions.values(), key=len, reverse=True)


def _characters(page: pypdfium2.PdfTextPage) -> Iterator[tuple[int, Run, bool]]:
    """Each one's quarter turns clockwise, its box once upright, and whether a space precedes it."""
    box, follows_space = raw.FS_RECTF(), False
    for index in range(page.count_chars()):
        text = chr(raw.FPDFText_GetUnicode(page.raw, index))
        if text.isspace() or text == "\0":
            follows_space = True
            continue
        raw.FPDFText_GetLooseCharBox(page.raw, index, box)
        left, top, right, bottom = box.left, -box.top, box.right, -box.bottom
        turns = round(raw.FPDFText_GetCharAngle(page.raw, index) / (math.pi / 2)) % 4
        for _ in range(turns):
            left, top, right, bottom = top, -right, bottom, -left
        text = "-" if text in _LINE_END_HYPHENS else text
        yield turns, Run(text, left, top, right, bottom), follows_space
        follows_space = False
