"""Leaves out the parts of a posting that describe the perks or the small print, and not the work."""

import re

from core.records.markup import plain_text

MAX_HEADING_LENGTH = 50
MAX_PERK_LINES = 10  # Lines. A heading that goes unrecognised then costs little.

_PERKS = re.compile(
    r"\W*(?:(?:our|the|job|key|staff|employee|company|salary|perks|compensation|remuneration|and|&) )*"
    r"(?:benefits|perks|rewards)\W*$"
    r"|\W*(?:what (?:we(?: can)? offer|you(?:'ll| will)? (?:get|gain|receive))|why join|we offer)"
    r"|\W*what(?:'s| is) in it for you",
    re.IGNORECASE,
)
_OTHER_HEADING = re.compile(
    r":$|\?$|requir|responsib|qualif|skill|experience|duties|scope|descri|role|about|looking|criteria|who |what |you",
    re.IGNORECASE,
)
_WORK_HEADING = re.compile(
    r"(?:(?:job|key|main|minimum|preferred|required|essential|technical|your|roles?|and|&) )*"
    r"(?:requirements?|responsibilities|duties|qualifications|skills|tasks)(?: (?:and|&) \w+)?"
    r"|what you(?:'ll| will)? (?:do|be doing|bring|need)",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"<li\b[^<>]*>", re.IGNORECASE)
_SMALL_PRINT = re.compile(
    r"by (?:submitting|sending|applying (?:for|to))"
    r"|your personal (?:data|information)|equal opportunit(?:y|ies) employer"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def posting_text(title: str, description: str) -> str:
    """The text in which a job's skills are looked for. "Mentoring" under "What we offer" is not asked of anyone."""
    kept = [title, ""]
    perks_left = 0
    bulleted = _LIST_ITEM.sub(r"\g<0>• ", description)
    for line in map(str.strip, plain_text(bulleted).splitlines()):
        short = len(line) <= MAX_HEADING_LENGTH
        if short and _PERKS.match(line.replace("’", "'")):
            perks_left = MAX_PERK_LINES
        elif perks_left and not (short and _OTHER_HEADING.search(line)):
            perks_left -= any(map(str.isalpha, line))
        else:
            perks_left = 0
            kept.append(_without_small_print(line))
    return "\n".join(kept)


def is_work_heading(line: str) -> bool:
    return len(line) <= MAX_HEADING_LENGTH and _WORK_HEADING.fullmatch(line) is not None


def _without_small_print(line: str) -> str:
    if not _SMALL_PRINT.search(line.lower()):
        return line
    sentences = _SENTENCE_END.split(line)
    return " ".join(one for one in sentences if not _SMALL_PRINT.search(one.lower()))
