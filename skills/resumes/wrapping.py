"""Joins the lines and words that were broken to fit a page.

A line break may also part the items of a list. Where the text does not say which it is,
the vocabulary does: a break inside a skill's name is a wrap.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from skills.resumes.sections import BULLET, COLUMN_BREAK, is_heading

IsSkill = Callable[[str], object]
LEGAL_FORM = r"(?:Ltd|Limited(?! [a-z])|Inc|LLC|LLP|PLC|plc|GmbH|Corp|Corporation(?! [Tt]ax)|Ltda)\b"
STREET = r"(?i:road|rd|street|avenue|ave|lane|boulevard|blvd|crescent|terrace)"

_MAX_NAME_WORDS = 3  # on each side of a break
_MAX_BREAKS = 10_000  # Far more than 50 pages have. The rest of a text is left as it is.
_MAX_CONTEXT = 80
_MIN_PROSE_WORDS = 4
_SOFT_HYPHEN = "\u00ad"
_BREAK = re.compile(r"(\s*[\n\r\t\v\f\u2028\u2029]\s*)")
_SPACES = re.compile(r"[^\S\n\r\t\v\f\u2028\u2029]+")
_LETTER_SPACED = re.compile(r"(?<!\S)(?:[A-Z] ){3,}[A-Z](?!\S)")
_ITEM_GAP = re.compile(r"[,;:|•·()\t]|\.(?!\w)")
_BROKEN_WORD = re.compile(rf"[^\W\d][-\u2010{_SOFT_HYPHEN}]$")
_LOWER_CASE_WORD = re.compile(r"[^\W\d]+(?:[-/'’]\w+)*[,.;:)]*(?: |$)")
_UNFINISHED = re.compile(r"(?:[,&/]|\d ?[-–—]| (?:a|an|and|as|at|by|for|in|including|of|on|or|the|to|using|with))$")
_END_OF_A_NAME = re.compile(rf"(?:Pte\.? )?{LEGAL_FORM}|{STREET}(?:,|$)")
# A tab that ends just short of its stop leaves no gap: "AnalystAug 2018".
_GLUED_DATE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]{2,8}\.? (?:19|20)\d\d ?[-–—])")


def unwrapped_lines(text: str, is_skill: IsSkill) -> list[str]:
    """A line for each paragraph or list item, with the column breaks among them."""
    text = _SPACES.sub(" ", unicodedata.normalize("NFKC", text)).strip()
    text = _LETTER_SPACED.sub(lambda word: word[0].replace(" ", ""), text)
    text = _GLUED_DATE.sub(" ", text)
    parts = _BREAK.split(text.replace("\r\n", "\n"), _MAX_BREAKS)
    lines = [parts[:1]]
    for at in range(2, len(parts), 2):
        line, gap, piece = lines[-1], parts[at - 1], parts[at]
        seam = _Seam.of(line, gap, parts[at : at + 2 * _MAX_NAME_WORDS : 2])
        if seam.breaks_word():
            line[-1] = line[-1] if seam.keeps_hyphen(is_skill) else line[-1][:-1]
            line.append(piece)
        elif seam.is_wrap(is_skill):
            line.append(" " + piece)
        elif not gap.strip(" \t"):
            line.append("\t" + piece)
        else:
            lines += [[COLUMN_BREAK], [piece]] if COLUMN_BREAK in gap else [[piece]]
    return ["".join(line) for line in lines]


class _Seam(NamedTuple):
    """A line break or a tab, and the text around it."""

    before: str
    gap: str
    after: str  # to the next break
    last: str  # the words before it, from the nearest punctuation
    first: str  # the words after it, to the nearest punctuation or break
    ahead: str  # the same, across breaks

    @classmethod
    def of(cls, pieces: list[str], gap: str, following: list[str]) -> "_Seam":
        before = "".join(piece[-_MAX_CONTEXT:] for piece in pieces[-_MAX_NAME_WORDS:]).strip(" ")
        openings = [piece[:_MAX_CONTEXT] for piece in following]
        last = _ITEM_GAP.split(BULLET.sub("•", before))[-1].strip()
        first, ahead = (_ITEM_GAP.split(text)[0].strip() for text in (openings[0], " ".join(openings)))
        return cls(before, gap, openings[0], last, first, ahead)

    def breaks_word(self) -> bool:
        return bool(_BROKEN_WORD.search(self.last[-2:])) and self.after[0].isalpha()

    def keeps_hyphen(self, is_skill: IsSkill) -> bool:
        """In "object-oriented" and "Python-based", but not in "manage-ment" or "Java-Script"."""
        stem, hyphen = self.last[:-1], self.last[-1]
        if hyphen == _SOFT_HYPHEN or _name_spans(stem, "", self.ahead, is_skill):
            return False
        if any(_name_spans(stem, joint, self.ahead, is_skill) for joint in "- "):
            return True
        left, right = stem.split()[-1], self.first.split()[0]
        return (right.istitle() and not left.isupper()) or bool(len(right) > 4 and is_skill(left))

    def is_wrap(self, is_skill: IsSkill) -> bool:
        before, gap, after, last, first, ahead = self
        if BULLET.match(after):
            return False
        is_lower = after.split()[0].islower() and _LOWER_CASE_WORD.match(after) is not None
        may_run_on = is_lower or gap.count("\n") < 2
        are_items = is_skill(last) and is_skill(first)
        if may_run_on and _name_spans(last, " ", ahead, is_skill):
            is_listed = "," in before and "," in after
            return (is_listed or not are_items) and (is_lower or not is_heading(before))
        if are_items or is_heading(before) or (is_heading(after) and not is_lower):
            return False
        if _UNFINISHED.search(before[-_MAX_CONTEXT:]) or _END_OF_A_NAME.match(after):
            return may_run_on
        is_prose = len(before.split()) >= _MIN_PROSE_WORDS or "," in before or "\t" in gap
        return is_lower and is_prose


def _name_spans(last: str, joint: str, first: str, is_skill: IsSkill) -> bool:
    left, right = last.split()[-_MAX_NAME_WORDS:], first.split()[:_MAX_NAME_WORDS]
    endings = [" ".join(left[at:]) for at in range(len(left))]
    openings = [" ".join(right[: at + 1]) for at in range(len(right))]
    return any(is_skill(ending + joint + opening) for ending, opening in product(endings, openings))
