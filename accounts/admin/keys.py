from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from accounts.keys import issue_key
from accounts.models import ApiKey
from core.admin.base import ModelAdmin


@admin.register(ApiKey)
class ApiKeyAdmin(ModelAdmin):
    list_display = ("name", "prefix", "created_at", "revoked_at")
    search_fields = ("name", "prefix")
    actions = ("revoke",)
    repeat_message = _(
        "That form had already been sent, and its key cannot be shown again. "
        "If you did not copy it, revoke it and make another."
    )

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["prefix", "created_at", "revoked_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["name"])
        else:
            obj.issued = issue_key(obj)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        """Shows the key on the reply itself: a message would put it in a cookie or the session."""
        context = self.admin_site.each_context(request) | {"title": _("New API key"), "key": obj.issued, "record": obj}
        headers = {"Content-Location": reverse("admin:accounts_apikey_changelist")}
        return TemplateResponse(request, "admin/accounts/new_key.html", context, headers=headers)

    @action(description=_("Revoke the selected keys"), permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[ApiKey]) -> None:
        queryset.filter(revoked_at=None).update(revoked_at=timezone.now())
        self.message_user(request, _("The keys no longer work."))
