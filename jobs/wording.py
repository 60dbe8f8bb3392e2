"""Hands the site's postings to the vocabulary, which learns from them how its names are used here."""

from collections.abc import Iterator

from core.db import sql
from core.records.batch import BATCH_SIZE
from jobs.models import Job
from jobs.reading import links_of, tags_among
from skills import learning
from skills.extraction.postings import posting_text

MOST_POSTINGS = 10_000


def learn_wording() -> None:
    """Studies the latest postings, if that is due. Call it before reading the stale jobs again."""
    jobs = Job.objects.existing().count()
    if learning.is_due(jobs):
        learning.learn(_latest_postings(), jobs=jobs)


def _latest_postings() -> Iterator[tuple[str, set[int]]]:
    latest = Job.objects.existing().order_by("-posted_at", "-id").values_list("pk", flat=True)[:MOST_POSTINGS]
    for ids in sql.chunks(latest, BATCH_SIZE):
        links = links_of(ids)
        for pk, title, description in Job.objects.filter(pk__in=ids).values_list("pk", "title", "description"):
            yield posting_text(title, description), set(tags_among(links[pk]))
