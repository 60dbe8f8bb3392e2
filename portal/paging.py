"""One page of a search, without counting all that it finds."""

from collections.abc import Callable

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

LAST_PAGE = 10**6


def page_number(request: HttpRequest) -> int:
    try:
        return min(max(1, int(request.GET.get("page", ""))), LAST_PAGE)
    except ValueError:
        return 1


def page_of(request: HttpRequest, first: Callable[[int], list[int]], size: int) -> tuple[Page[int], int | None]:
    """The page of ids that the request asks for, and where counting stopped, if it did.

    `first` gives so many ids from the start. They are counted to the page's end.
    """
    number = page_number(request)
    counted = number * size
    ids = first(counted + 1)
    return Paginator(ids, size).get_page(number), counted if len(ids) > counted else None
