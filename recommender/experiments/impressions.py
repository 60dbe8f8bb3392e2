"""Logging impressions. It is on the path of every job list, so it writes plain SQL."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.locks import insert_for_user
from core.db import sql
from recommender.experiments.models import Impression


class SearchDetails(NamedTuple):
    """The columns that only a search's impression has."""

    query: str
    total: int
    starts_search: bool


def record_impression(
    *,
    list_id: UUID,
    user_id: int | None,
    kind: Literal["personal", "similar", "search"],
    model: str,
    build_id: int | None,
    arm_id: int | None,
    first_position: int,
    jobs: Sequence[int],
    sources: Sequence[str],
    search: SearchDetails | None = None,
) -> None:
    """Stores one page of a list. A page that is fetched again is stored once."""
    row = {
        "list_id": list_id.hex,
        "kind": kind,
        "model": model,
        "build_id": build_id,
        "arm_id": arm_id,
        "first_place": first_position,
        "at": sql.moment(timezone.now()),
        "counted": False,
        "jobs": " ".join(map(str, jobs)),
        "sources": " ".join(sources),
        **(search._asdict() if search else {}),
    }
    if user_id is None:
        sql.insert_new(Impression._meta.db_table, list(row), [list(row.values())])
    else:
        insert_for_user(user_id, Impression._meta.db_table, row)
