"""Recording a job list as shown."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from django.utils import timezone

from accounts.records import sql

COLUMNS = (
    "list_id",
    "user_id",
    "kind",
    "model",
    "build_id",
    "arm_id",
    "first_place",
    "at",
    "counted",
    "jobs",
    "sources",
)


def record_list(
    *,
    list_id: UUID,
    user_id: int | None,
    kind: Literal["personal", "similar"],
    model: str,
    build_id: int | None,
    arm_id: int | None,
    first_place: int,
    jobs: Sequence[int],
    sources: Sequence[str],
) -> None:
    """Stores one page of a list, in one statement. A page that is fetched again is stored once."""
    now = sql.moment(timezone.now())
    places = " ".join(map(str, jobs)), " ".join(sources)
    row = (list_id.hex, user_id, kind, model, build_id, arm_id, first_place, now, False, *places)
    sql.insert_new("experiments_shownlist", COLUMNS, [row])
