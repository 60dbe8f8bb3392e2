"""One page of a search, without counting all that it finds."""

from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.records.fulltext import ids_of

LAST_PAGE = 10**6


class Paged(NamedTuple):
    page: Page[int]  # of ids
    more_than: int | None  # where counting stopped, if it did


def paged(request: HttpRequest, found: QuerySet[Any], size: int, *, counting: int = 0) -> Paged:
    """The page that the request asks for. Matches are counted to its end, or to `counting` if that is further."""
    try:
        number = min(max(1, int(request.GET.get("page", ""))), LAST_PAGE)
    except ValueError:
        number = 1
    counted = max(counting, number * size)
    ids = ids_of(found, counted + 1)
    return Paged(Paginator(ids, size).get_page(number), counted if len(ids) > counted else None)
