"""What is wrong with a source, for its page and the dashboard."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from ingest.sources.models import JobSource, Run

# A fetch may wait this long for a worker that is busy with a build.
OVERDUE_AFTER = timedelta(hours=1)


class Problem(NamedTuple):
    label: str  # a word or two
    title: str
    detail: str


def problem_of(source: JobSource) -> Problem | None:
    now = timezone.now()
    if problem := _of_last_run(source):
        return problem
    if source.next_fetch_at and source.next_fetch_at < now - OVERDUE_AFTER:
        detail = _("It has been due for %s. Check that a worker is running.") % timesince(source.next_fetch_at)
        return Problem(_("Overdue"), _("The source “%s” is not being fetched.") % source, detail)
    if source.quiet_days and source.changed_at < now - timedelta(days=source.quiet_days):
        detail = _("It has added, changed and closed no job for %s.") % timesince(source.changed_at)
        return Problem(_("Quiet"), _("The source “%s” has gone quiet.") % source, detail)
    return None


def _of_last_run(source: JobSource) -> Problem | None:
    run = source.last_finished_run()
    if run and run.status == Run.Status.FAILED:
        detail = run.message
        if source.failures > 1:
            detail += " " + _("It has failed %d times in a row.") % source.failures
        return Problem(_("Failed"), _("The source “%s” failed.") % source, detail)
    if run and run.status == Run.Status.INCOMPLETE:
        detail = _("Its feed seems incomplete, so the jobs that it lacks were left open.")
        return Problem(_("Closed nothing"), _("The source “%s” needs a look.") % source, detail)
    return None
