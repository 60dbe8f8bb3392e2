"""What the admin's lists share."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.utils.functional import cached_property

from core.admin.base import ModelAdmin

MOST_COUNTED = 100_000


class _AtLeast(int):
    def __str__(self) -> str:
        return f"{int(self)}+"


class CappedPaginator(Paginator[Any]):
    """Stops counting, so that a list of millions opens at once. Search and filters reach the rest."""

    @cached_property
    def count(self) -> int:
        counted = int(self.object_list.order_by().values("pk")[: MOST_COUNTED + 1].count())  # type: ignore[attr-defined]
        return counted if counted <= MOST_COUNTED else _AtLeast(MOST_COUNTED)


class LongListAdmin(ModelAdmin):
    paginator: Any = CappedPaginator
    show_full_result_count = False
    list_per_page = 50
    ordering: Any = ("-pk",)


class ReadOnlyAdmin(LongListAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
