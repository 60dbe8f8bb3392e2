"""What a résumé's text says of its writer: skills, latest job titles and years of work."""

from typing import NamedTuple

from django.utils import timezone

from core.records.markup import plain_text
from skills.resumes.history import work_history
from skills.resumes.personal import professional_text
from skills.resumes.sections import in_sections
from skills.resumes.titles import trade_names
from skills.resumes.wrapping import unwrapped_lines
from skills.vocabulary import Vocabulary


class Resume(NamedTuple):
    skills: dict[int, int]  # mentions by skill id, in order of first mention
    titles: list[str]  # the latest first
    years: int | None


def parse_resume(text: str, vocab: Vocabulary) -> Resume:
    """The text may be HTML."""
    lines = list(in_sections(unwrapped_lines(plain_text(text), vocab.find)))
    history = work_history(lines, timezone.localdate())
    skills = vocab.extractor.count(professional_text(lines, vocab.find))
    for title in history.titles:
        if trade := next(filter(None, map(vocab.find, trade_names(title))), None):
            skills.setdefault(trade.id, 1)
    return Resume(skills, history.latest_titles, history.years)
