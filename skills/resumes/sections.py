"""A résumé's headings, and the section that each line is in."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from skills.resumes.dates import has_period
from text.normalise import fold_words

COLUMN_BREAK = "\f"  # after a page, a column or a long table cell
MIN_COLUMN_LINES = 4
MAX_HEADING_LENGTH = 60
MAX_PRIVATE_LINES = 15  # A heading that goes unrecognised then costs little.
# Symbol fonts have their bullets in the Private Use Area.
BULLET = re.compile(r"[•·‣\u2043∙■-◿★☆✓✔❖➢➤\ue000-\uf8ff]\s*|[-–—*+>]\s+")


class Section(Enum):
    NONE = auto()  # at the top of a page or column
    WORK = auto()
    EDUCATION = auto()
    PRIVATE = auto()  # hobbies and referees, which say nothing of the person's skills
    OTHER = auto()


# In English, with the commonest of Portuguese, Spanish, French and German.
_HEADINGS = {
    Section.WORK: r"""
        (work|working|professional|relevant|career|employment|job|other|previous|recent|clinical|teaching)?
        (experiences?|history|background)|employment(record)?|career|work|positions(held)?|internships?
        |experiencias?(profissional|profissionais|profesional|laboral)?|experiences?professionnelles?
        |berufserfahrung|werdegang""",
    Section.EDUCATION: r"""
        education(al)?(background|history|qualifications|training|certifications?)?
        |(academic|professional)?qualifications|academic(background|history)|training|courses
        |formacao(academica)?|educacion|formacion(academica)?|formation|ausbildung""",
    Section.PRIVATE: r"""
        (my|personal|other|outside)?(hobby|hobbies|interests?|pastimes|passions)(hobbies|interests|activities)?
        (outsidework|outsideofwork)?|activities(interests|hobbies)|leisure(activities|interests)?
        |(in)?(my)?(spare|free)time|outside(of)?work|(professional|character)?(references?|referees?)
        |interesses|passatempos|aficiones|intereses|loisirs|centresdinteret|hobbys|interessen|referencias""",
    Section.OTHER: r"""
        (key|core|technical|professional|personal|career|other|additional|soft|it|computer|language|clinical|my)?
        (skills?(set)?|competenc(ies|es)|expertise|strengths|summary|profile|statement|objectives?|highlights
        |achievements|projects|details|information|particulars|languages|tools|technologies)
        (tools|abilities|expertise|interests|hobbies|languages|summary)?
        |areasof(expertise|interest)|(research|professional|technical)interests|about(me)?|contact(me|details|info)?
        |(licen[cs]es)?(certifications?|certificates)(licen[cs]es)?|licen[cs]es|awards|publications|memberships
        |volunteer(ing|experience|work)|techstack|software
        |habilidades|competencias|conhecimentos|idiomas|resumo|perfil|langues|kenntnisse|sprachen""",
}
_PATTERNS = {section: re.compile(pattern, re.VERBOSE) for section, pattern in _HEADINGS.items()}
_LABELLED = re.compile(r"([^:\t]{3,40}?) ?(?::|\t| [-–—] )\s*(.+)")


class Line(NamedTuple):
    text: str
    section: Section


def is_heading(line: str) -> bool:
    return _section_named(line) is not None


def _section_named(line: str) -> Section | None:
    if len(line) > MAX_HEADING_LENGTH or line.endswith((".", ",")):
        return None
    # Without its spaces, a heading is the same when it is l e t t e r - s p a c e d.
    key = "".join(word for word in fold_words(line).split() if word != "and" and not word.isdigit())
    return next((section for section, pattern in _PATTERNS.items() if pattern.fullmatch(key)), None)


def in_sections(lines: Iterable[str]) -> Iterator[Line]:
    """Each line with its section. `lines` may hold column breaks, which end a section unless its list goes on."""
    section, heading, length = Section.NONE, "", 0
    for line, following in pairwise([*lines, ""]):
        if line == COLUMN_BREAK:
            section = section if not length or BULLET.match(following) else Section.NONE
            continue
        if named := _section_opened(line, section):
            section, heading, length = named, line, int(not is_heading(line))
        elif section == Section.PRIVATE and length and _ends_private(line, heading, length):
            section = Section.NONE
        else:
            length += 1
        is_aside = _section_of_label(line) == Section.PRIVATE
        yield Line(line, Section.PRIVATE if is_aside else section)


def _section_opened(line: str, current: Section) -> Section | None:
    """A heading is on a line of its own, or in the margin. "Tools: Git" within a job opens nothing."""
    if BULLET.match(line) and current != Section.NONE and not line.isupper():
        return None
    if named := _section_named(line):
        return named
    labelled = _section_of_label(line)
    if "\t" in line and ":" not in line.partition("\t")[0]:
        return labelled
    is_minor = labelled == Section.PRIVATE or (labelled == Section.OTHER and current == Section.WORK)
    return None if is_minor else labelled


def _section_of_label(line: str) -> Section | None:
    labelled = _LABELLED.match(line)
    return _section_named(labelled[1]) if labelled else None


def _ends_private(line: str, heading: str, length: int) -> bool:
    """At what may be a heading in other words, or a job."""
    is_short = len(line) <= MAX_HEADING_LENGTH
    is_like_heading = line.endswith(":") or (line.isupper() and heading.isupper() and len(line) > 4)
    return (is_short and is_like_heading) or has_period(line) or length >= MAX_PRIVATE_LINES
