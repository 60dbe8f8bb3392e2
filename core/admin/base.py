"""The base of every admin page."""

from typing import Any, cast

from django.core.cache import cache
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.translation import gettext as _
from unfold import admin

from core.drafts import keeps_draft, take_draft
from core.forms import VersionedForm
from core.idempotency import REMEMBERED_SECONDS, REPEATED, digest, idempotent


class ModelAdmin(admin.ModelAdmin):
    """Its form is refused when stale, is safe to send twice, and outlasts the end of a session."""

    repeat_message = REPEATED

    def get_urls(self) -> list[URLPattern]:
        urls: list[URLPattern] = super().get_urls()
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        for url in urls:
            if url.name in (f"{prefix}_add", f"{prefix}_change"):
                keeps_draft(url.callback)
        return urls

    def render_page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return TemplateResponse(request, template, self.admin_site.each_context(request) | context)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "GET" and (key := request.GET.get("_key")) and (added := cache.get(digest(request, key))):
            self.message_user(request, _("You have already saved that form, as this record."))
            return redirect(added)
        return idempotent(super().add_view, self.repeat_message)(request, *args, **kwargs)

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        entry = super().log_addition(request, obj, message)
        if key := request.POST.get("_key"):  # see admin.js
            cache.set(digest(request, key), entry.get_admin_url(), REMEMBERED_SECONDS)
        return entry

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return idempotent(super().change_view)(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:  # `save` would insert a row that was deleted after it was read
            get_object_or_404(self.model.objects.select_for_update(no_key=True), pk=obj.pk)
        super().save_model(request, obj, form, change)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change=change, **kwargs)
        if "fields" in kwargs and kwargs["fields"] is None:
            return form  # Django only wants to know its fields
        draft = _draft(request)

        class AdminForm(VersionedForm, form):  # type: ignore[misc, valid-type]
            def __init__(self, data: Any = draft, *args: Any, **options: Any) -> None:
                super().__init__(data, *args, **options)

        return AdminForm

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        term = search_term.replace("\0", "").strip()  # PostgreSQL refuses a NUL
        if term and (condition := self.search_condition(term)):
            return queryset.filter(condition), False
        return super().get_search_results(request, queryset, term)

    def search_condition(self, term: str) -> Q | None:
        """For a search that `search_fields` cannot express."""
        return None

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def get_formset_kwargs(self, request: HttpRequest, *args: Any) -> dict[str, Any]:
        return {"data": _draft(request), **super().get_formset_kwargs(request, *args)}


def _draft(request: Any) -> QueryDict | None:
    """The form and its inlines share it, and it can be taken only once."""
    if not hasattr(request, "draft"):
        is_shown = request.method == "GET"
        request.draft = take_draft(request, request.path) if is_shown else None
    return cast(QueryDict | None, request.draft)
