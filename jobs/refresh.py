"""Keeps what was inferred of stored jobs in step with today's rules, and with the site's other jobs."""

from core import revisions
from core.db import sql
from core.db.throttle import throttled_transaction
from jobs import inference, pay_levels
from jobs.extraction import skills_by_job, tags_among
from jobs.models import Job
from jobs.places.locating import follow_home_country
from jobs.records import advert_fingerprint

BATCH_SIZE = 200


def refresh_inferred() -> None:
    """Open jobs go first. After an upgrade, this is how jobs get what a new rule infers."""
    outdated = Job.objects.filter(inference_version__lt=inference.VERSION)
    for ids in sql.chunks(list(outdated.order_by("-ends_at").ids()), BATCH_SIZE):
        with throttled_transaction():
            revision = revisions.advance(revisions.JOBS)
            jobs = list(outdated.filter(pk__in=ids))
            inference.infer(jobs)
            skills = skills_by_job(ids)
            for job in jobs:
                # Its fingerprint is made of folded words, so an upgrade may have changed that too.
                advert = job.shared_advert or advert_fingerprint(job, tags_among(skills[job.pk]))
                columns = {name: getattr(job, name) for name in inference.COLUMNS}
                Job.objects.filter(pk=job.pk).update(**columns, advert=advert, revision=revision)
    follow_home_country()


def refresh_pay_levels() -> None:
    """It reads every open job's pay, so it is done before a build and not at each save."""
    for changes in sql.chunks(pay_levels.changes(), BATCH_SIZE):
        with throttled_transaction():
            revision = revisions.advance(revisions.JOBS)
            for change in changes:
                unedited = Job.objects.filter(pk=change.job, revision=change.revision)
                unedited.update(level_key=change.level, level_basis=change.basis, revision=revision)
