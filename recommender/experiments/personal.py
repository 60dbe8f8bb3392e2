"""A user's impressions, credits and arms, for their download. Erasure cascades to them."""

from typing import Any

from accounts.models import User
from jobs.models import Job


def impression_data(user: User) -> dict[str, Any]:
    shown = user.impressions.order_by("at")
    jobs = {job for page in shown for job in page.jobs.split()}
    refs = {str(pk): job.ref for pk, job in Job.objects.only("ref").in_bulk(jobs).items()}
    credited = user.credits.order_by("id").values_list("kind", "job__ref", "list_id")
    return {
        "lists_shown": [
            {
                "list": page.list_id,
                "at": page.at,
                "kind": page.kind,
                "model": page.model,
                "first_place": page.first_position,
                "jobs": [refs.get(job) for job in page.jobs.split()],
                **({"query": page.query, "total": page.total} if page.kind == "search" else {}),
            }
            for page in shown
        ],
        "credited_to_lists": [{"kind": kind, "job": job, "list": list_id} for kind, job, list_id in credited],
        "experiments": [
            {"experiment": joined.arm.experiment.name, "arm": joined.arm.name, "joined_at": joined.at}
            for joined in user.enrolments.select_related("arm__experiment").order_by("at")
        ],
    }
