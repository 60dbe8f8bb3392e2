"""The level of a job that shows none, from its pay among open jobs with like titles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from jobs import levels
from jobs.models import Job
from text.normalise import fold_words

# Shares of the median. Pay is a weak sign, so only what is far from the usual counts.
_ENTRY_PAY, _SENIOR_PAY = 0.75, 1.5
_FEWEST_ALIKE = 5
_ASIDE = re.compile(r"(?<=\w)\s*(?:[(\[|,#@]|\s[-–—]\s).*")


class Change(NamedTuple):
    job: int
    revision: int  # of the job, when it was read
    level: str
    basis: str


def _groups(title: str, kind_key: str) -> list[tuple[str, bool]]:
    """The closest first: the whole title, its last two words, and its last. Part-time pay stands apart."""
    words = [word for word in fold_words(_ASIDE.sub("", title)).split() if word.isalpha()]
    names = dict.fromkeys(" ".join(ending) for ending in (words, words[-2:], words[-1:]) if ending)
    return [(name, "|t=part time|" in kind_key) for name in names]


def changes() -> Iterator[Change]:
    """For the jobs whose level should now be another."""
    paid = Job.objects.not_ended().filter(yearly_salary__gt=0).exclude(level_basis=Job.Basis.TITLE)
    columns = "pk", "revision", "title", "kind_key", "level_key", "level_basis", "yearly_salary"
    jobs = list(paid.values_list(*columns, named=True))
    groups = {job.pk: _groups(job.title, job.kind_key) for job in jobs}
    pays = defaultdict(list)
    for job in jobs:
        for group in groups[job.pk]:
            pays[group].append(job.yearly_salary)
    medians = {group: median(values) for group, values in pays.items() if len(values) >= _FEWEST_ALIKE}
    for job in jobs:
        if job.level_basis in (Job.Basis.PAY, Job.Basis.USUAL):
            usual_pay = next((medians[group] for group in groups[job.pk] if group in medians), job.yearly_salary)
            level, basis = _level(job.title, job.yearly_salary / usual_pay)
            if (level, basis) != (job.level_key, job.level_basis):
                yield Change(job.pk, job.revision, level, basis)


def _level(title: str, share: float) -> tuple[str, str]:
    usual = levels.usual_level(title)
    if share <= _ENTRY_PAY:
        return levels.ENTRY, Job.Basis.PAY
    if share >= _SENIOR_PAY:
        return levels.MID if usual == levels.ENTRY else levels.SENIOR, Job.Basis.PAY
    return usual, Job.Basis.USUAL
