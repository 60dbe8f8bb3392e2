"""A résumé's work history: the latest job titles, and the years worked."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from skills.resumes.dates import Period, has_period, months_covered, period_in
from skills.resumes.sections import Line, Section
from skills.resumes.titles import titles_in

MAX_TITLES = 3
RECENT_MONTHS = 60  # A job that ended this long before the latest is no longer offered.
_HEADLINE_LINES = 6
_NEARBY = (0, -1, 1, -2, 2)  # where a job's title may be, in lines from its dates
_NOT_WORK = re.compile(
    r"\b(?:career break|gap year|sabbatical|(?:maternity|parental) leave|unemployed|bachelor|master of|diploma"
    r"|degree|[bm]\.?sc|b\.?a|mba|ph\.?d)\b",
    re.IGNORECASE,
)
_STATED_YEARS = re.compile(r"\b(\d\d?)\+? years?['’]? (?:of )?(?:[\w-]+ ){0,2}experience", re.IGNORECASE)


class _Job(NamedTuple):
    title: str  # empty if none was found
    period: Period


class WorkHistory(NamedTuple):
    titles: list[str]  # all that the person gives themselves
    latest_titles: list[str]
    years: int | None  # whole years, or None if the résumé does not say


def work_history(lines: list[Line], today: date) -> WorkHistory:
    jobs = sorted(_dated_jobs(lines, today), key=lambda job: (-job.period.stop, -job.period.start))
    named = [job for job in jobs if job.title]
    recent = [job.title for job in named if job.period.stop >= named[0].period.stop - RECENT_MONTHS]
    undated = list(_undated_titles(lines))
    described = (line.text for line in lines if line.section == Section.OTHER)
    titles = _distinct([job.title for job in named] + undated + [one for text in described for one in titles_in(text)])
    years = months_covered(job.period for job in jobs) // 12 if jobs else _stated_years(lines)
    return WorkHistory(titles, _distinct(recent or undated)[:MAX_TITLES], years)


def _dated_jobs(lines: list[Line], today: date) -> Iterator[_Job]:
    """Outside a section on work, dates count only beside a title."""
    used: set[int] = set()
    for at, (text, section) in enumerate(lines):
        if section in (Section.EDUCATION, Section.PRIVATE) or not (period := period_in(text, today)):
            continue
        if _NOT_WORK.search(text) and not titles_in(text):
            continue
        title = ""
        for place in _places_near(lines, at):
            if place not in used and (titles := titles_in(lines[place].text)):
                title = titles[0]
                used.add(place)
                break
        if title or section == Section.WORK:
            yield _Job(title, period)


def _places_near(lines: list[Line], at: int) -> Iterator[int]:
    for place in (at + offset for offset in _NEARBY):
        if not 0 <= place < len(lines) or lines[place].section != lines[at].section:
            continue
        if place == at or not has_period(lines[place].text):
            yield place


def _undated_titles(lines: list[Line]) -> Iterator[str]:
    """The headline under the person's name, and the titles in a section on work."""
    for at, (text, section) in enumerate(lines):
        if section == Section.WORK or (section in (Section.NONE, Section.OTHER) and at < _HEADLINE_LINES):
            yield from titles_in(text)[:1]


def _stated_years(lines: list[Line]) -> int | None:
    stated = (_STATED_YEARS.findall(line.text) for line in lines if line.section != Section.PRIVATE)
    return max((int(years) for found in stated for years in found), default=None)


def _distinct(titles: list[str]) -> list[str]:
    """Each once, and not in capitals. Short words in capitals are abbreviations."""
    first: dict[str, str] = {}
    for title in titles:
        words = [word.title() if title.isupper() and len(word) > 3 else word for word in title.split()]
        first.setdefault(title.casefold(), " ".join(words))
    return list(first.values())
