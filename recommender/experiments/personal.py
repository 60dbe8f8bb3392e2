"""What this app holds about one user, for their download. Erasing the user takes all of it, by cascade."""

from typing import Any

from accounts.models import User
from core.db import sql
from recommender.experiments.figures import pages


def impression_data(user: User) -> dict[str, Any]:
    shown = pages(user.impressions.order_by("at"))
    jobs = {job for page in shown for job in page.job_ids()}
    refs = dict(sql.rows_in("SELECT id, ref FROM jobs_job WHERE id IN ({})", jobs))
    return {
        "lists_shown": [
            {
                "list": page.list_id,
                "at": page.at,
                "kind": page.kind,
                "model": page.model,
                "first_place": page.first_position,
                "jobs": [refs.get(job) for job in page.job_ids()],
            }
            for page in shown
        ],
        "credited_to_lists": [
            {"kind": kind, "job": job, "list": list_id}
            for kind, job, list_id in user.credits.order_by("id").values_list("kind", "job__ref", "list_id")
        ],
        "experiments": [
            {"experiment": joined.arm.experiment.name, "arm": joined.arm.name, "joined_at": joined.at}
            for joined in user.enrolments.select_related("arm__experiment").order_by("at")
        ],
    }
