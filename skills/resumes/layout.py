"""The reading order of a page, by recursive XY-cut.

A PDF may draw its text in any order, so only positions are trusted. The page is cut at the
gutter that parts the most lines. Dates or headings in a margin are no column: they are read
with the lines beside them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from skills.resumes import sections
from skills.resumes.sections import BULLET, COLUMN_BREAK, MIN_COLUMN_LINES

# Distances are in line heights.
_MAX_WORD_GAP = 0.75
_MAX_BULLET_GAP = 3
_UNEVEN = 0.4  # how far the gaps of a justified line may differ
_PARAGRAPH_PITCH = 1.35  # times the column's usual pitch
_OTHER_SIZE = 1.15  # the ratio of heights at which two lines are in different type
_LABEL = re.compile(r"\b(?:19|20)\d\d\b|:$|^(?:present|current|now)$", re.IGNORECASE)
# Every candidate gutter asks again. The reader's process ends with its file, and the cache with it.
_is_heading = cache(sections.is_heading)


@dataclass(slots=True)
class Run:
    """Characters that stand together on one line. `top` is less than `bottom`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Run") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap >= min(self.height, other.height) / 2

    def adjoins(self, other: "Run") -> bool:
        """On either side, as some scripts run from the right."""
        gap = max(other.left - self.right, self.left - other.right)
        is_bullet = len(self.text) == 1 and BULLET.match(self.text + " ")
        widest = _MAX_BULLET_GAP if is_bullet else _MAX_WORD_GAP
        return gap <= widest * max(self.height, other.height) and self.is_level_with(other)

    def extend(self, other: "Run", gap: str) -> None:
        self.text += gap + other.text
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        if other.height > self.height or not self.text[0].isalnum():
            self.top, self.bottom = other.top, other.bottom


class _Cut(NamedTuple):
    above: list[Run]
    left: list[Run]
    right: list[Run]
    below: list[Run]


def page_text(runs: list[Run], is_first: bool) -> str:
    """Lines end in a line break, paragraphs in two, and tabs part the runs of a line."""
    runs = sorted(_unjustified(runs), key=lambda run: run.middle)
    name = _largest(runs) if is_first else []
    rest = _text([run for run in runs if run not in name])
    return " ".join(run.text for run in name) + "\n\n" + rest if name else rest


def _unjustified(runs: list[Run]) -> Iterator[Run]:
    """Makes one run of each line whose words were spread to fill it. `runs` are in the order of drawing."""
    for row in _rows(runs):
        words = [BULLET.sub("", run.text) for run in row]
        gaps = [after.left - before.right for before, after in pairwise(row)]
        is_even = len(gaps) > 1 and max(gaps) - min(gaps) < _UNEVEN * row[0].height
        is_prose = any(word.islower() or word.endswith(",") for word in words)
        if is_even and is_prose and not any(" " in word for word in words):
            yield _line(row, " ")
        else:
            yield from row


def _largest(runs: list[Run]) -> list[Run]:
    """The person's name is in the largest type, in whichever column, and perhaps on two lines."""
    worded = [run for run in runs if any(map(str.isalpha, run.text))]
    tallest = max((run.height for run in worded), default=0)
    largest = [run for run in worded if run.height * _OTHER_SIZE > tallest]
    is_name = len(largest) <= 2 < len(worded) and not any(_is_heading(run.text) for run in largest)
    return largest if is_name else []


def _text(runs: list[Run]) -> str:
    """`runs` are in order from the top."""
    cut = _best_cut(runs)
    if cut is None:
        return _paragraphs(_lines(runs))
    is_long = len(_lines(cut.left)) >= MIN_COLUMN_LINES
    columns = _text(cut.left) + (COLUMN_BREAK if is_long else "\n") + _text(cut.right)
    return "\n\n".join(filter(None, [_text(cut.above), columns, _text(cut.below)]))


def _best_cut(runs: list[Run]) -> _Cut | None:
    edges = sorted({int(run.left) for run in runs})
    cuts = [cut for edge in edges[1:] for cut in _cuts_at(runs, edge - 1)]
    cuts.sort(key=lambda cut: -min(len(cut.left), len(cut.right)))
    return next((cut for cut in cuts if _are_columns(_lines(cut.left), _lines(cut.right))), None)


def _cuts_at(runs: list[Run], x: float) -> Iterator[_Cut]:
    """One for each stretch of the page in which nothing crosses `x`."""
    crossing = [at for at, run in enumerate(runs) if run.left < x < run.right + run.height / 2]
    for before, stop in pairwise([-1, *crossing, len(runs)]):
        headings = [before + 1 + at for at in _spanning_headings(runs[before + 1 : stop], x)]
        for above, below in pairwise([before, *headings, stop]):
            left = [run for run in runs[above + 1 : below] if run.left < x]
            right = [run for run in runs[above + 1 : below] if run.left >= x]
            if len(left) > 1 and len(right) > 1:
                yield _Cut(runs[: above + 1], left, right, runs[below:])


def _spanning_headings(runs: list[Run], x: float) -> list[int]:
    """The places of headings that are for the whole width, though too short to reach `x`."""
    right = [run for run in runs if run.left >= x]
    if len(right) < 2 or any(_is_heading(run.text) for run in right):
        return []
    headings = [(at, run) for at, run in enumerate(runs) if _is_heading(run.text)]
    return [at for at, run in headings if all(abs(run.middle - other.middle) > 0.9 * run.height for other in right)]


def _are_columns(left: list[Run], right: list[Run]) -> bool:
    """Whether two sets of lines are each a text of its own."""
    beside = [line for line in left if line.bottom > right[0].top and line.top < right[-1].bottom]
    if len(beside) < 2 or len(right) < 2:
        return False
    labels = max(_label_share(left), _label_share(right))
    if all(any(_is_heading(line.text) for line in side) for side in (left, right)):
        return labels < 0.8
    return labels < 0.4 and not _annotates(left, right) and not _annotates(right, left)


def _label_share(lines: list[Run]) -> float:
    return sum(bool(_is_heading(line.text) or _LABEL.search(line.text)) for line in lines) / len(lines)


def _annotates(notes: list[Run], lines: list[Run]) -> bool:
    """Whether `notes` are few, and each is level with one of `lines`."""
    beside = [line for line in lines if notes[0].top < line.middle < notes[-1].bottom]
    return len(notes) <= 0.6 * len(beside) and all(any(map(note.is_level_with, beside)) for note in notes)


def _rows(runs: list[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for run in runs:
        if rows and rows[-1][0].is_level_with(run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return rows


def _lines(runs: list[Run]) -> list[Run]:
    return [_line(sorted(row, key=lambda run: run.left), "\t") for row in _rows(runs)]


def _line(row: list[Run], wide_gap: str) -> Run:
    first = row[0]
    line = Run(first.text, first.left, first.top, first.right, first.bottom)
    for run in row[1:]:
        line.extend(run, " " if line.adjoins(run) else wide_gap)
    return line


def _paragraphs(lines: list[Run]) -> str:
    if len(lines) < 2:
        return "".join(line.text for line in lines)
    pitch = median(below.middle - above.middle for above, below in pairwise(lines))
    pieces = [lines[0].text]
    for above, below in pairwise(lines):
        smaller, larger = sorted([above.height, below.height])
        is_apart = below.middle - above.middle > _PARAGRAPH_PITCH * pitch
        pieces += ["\n\n" if is_apart or larger > _OTHER_SIZE * smaller else "\n", below.text]
    return "".join(pieces)
