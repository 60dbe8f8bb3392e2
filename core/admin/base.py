"""The base of every admin page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from unfold import admin

from core.drafts import keeps_draft, take_draft
from core.forms import VersionedForm
from core.idempotency import idempotent


class ModelAdmin(admin.ModelAdmin):
    """Its form is refused when stale, is safe to send twice, and outlasts the end of a session."""

    def get_urls(self) -> list[URLPattern]:
        urls: list[URLPattern] = super().get_urls()
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        for url in urls:
            if url.name in (f"{prefix}_add", f"{prefix}_change"):
                keeps_draft(url.callback)
        return urls

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return idempotent(super().add_view)(request, *args, **kwargs)

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return idempotent(super().change_view)(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change=change, **kwargs)
        if "fields" in kwargs and kwargs["fields"] is None:
            return form  # Django only wants to know its fields
        draft = take_draft(request, request.path) if request.method == "GET" else None

        class AdminForm(VersionedForm, form):  # type: ignore[misc, valid-type]
            def __init__(self, data: Any = draft, *args: Any, **options: Any) -> None:
                super().__init__(data, *args, **options)

        return AdminForm
