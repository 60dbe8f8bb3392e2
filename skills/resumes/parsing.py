"""What a résumé's text says of its writer: skills, latest job titles and years of work."""

from typing import NamedTuple

from django.utils import timezone

from core.records.markup import plain_text
from skills.extraction.judge import Judge
from skills.resumes.history import work_history
from skills.resumes.personal import professional_text
from skills.resumes.sections import in_sections
from skills.resumes.wrapping import unwrapped_lines
from skills.trades import with_trades
from skills.vocabulary import Vocabulary


class Resume(NamedTuple):
    skills: dict[int, int]  # mentions by skill id, in order of first mention
    titles: list[str]  # the latest first
    years: int | None


def parse_resume(text: str, vocab: Vocabulary, judge: Judge | None = None) -> Resume:
    """The text may be HTML."""
    lines = list(in_sections(unwrapped_lines(plain_text(text), vocab.find)))
    history = work_history(lines, timezone.localdate())
    text = professional_text(lines, vocab.find)
    if judge:
        # The API is sent postings too. A dated history shows that this is none.
        [skills] = judge.count_all(vocab.extractor, [text], resumes=history.years is not None)
    else:
        skills = vocab.extractor.count(text)
    return Resume(with_trades(skills, history.titles, vocab), history.latest_titles, history.years)
