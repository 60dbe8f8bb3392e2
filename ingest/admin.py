"""Uploads. Staff send and see only the kinds of record that they have rights to."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from core import heartbeat
from core.admin.base import ModelAdmin
from ingest import mappings, preview_page, uploads
from ingest.errors import IngestError, RowError
from ingest.forms import UploadForm
from ingest.importers import enabled_kinds
from ingest.models import Upload
from ingest.previews import Sample

# A load adds records and changes stored ones, except that events are never changed.
_RIGHTS_TO_LOAD = {
    "skills": ("skills.add_skill", "skills.change_skill"),
    "profiles": ("accounts.add_user", "accounts.change_user"),
    "jobs": ("jobs.add_job", "jobs.change_job"),
    "events": ("jobs.add_event",),
    "projects": ("projects.add_project", "projects.change_project"),
}
_TONES = {"done": "success", "refused": "warning", "empty": "warning", "failed": "danger"}
_TONES |= dict.fromkeys(("draft", "checking", "storing", "checked"), "info")


def _loadable(request: HttpRequest) -> list[str]:
    return [kind for kind in enabled_kinds() if request.user.has_perms(_RIGHTS_TO_LOAD[kind])]


def _visible(request: HttpRequest) -> list[str]:
    """A report quotes the file's values."""
    to_view = {kind: rights[0].replace(".add_", ".view_") for kind, rights in _RIGHTS_TO_LOAD.items()}
    return _loadable(request) + [kind for kind, right in to_view.items() if request.user.has_perm(right)]


@admin.register(Upload)
class UploadAdmin(ModelAdmin):
    form = UploadForm
    compressed_fields = False
    fieldsets = (
        (None, {"fields": ("kind", "file", "source", "dry_run", "skip_invalid", "full", "allow_shrink", "readmit")}),
        (_("If the files need explaining"), {"fields": ("map", "set", "date_order", "decimal", "encoding", "sheet")}),
    )
    list_display = ("files", "kind", "state", "error_count", "sent_by", "sent_at")
    list_filter = ("kind", "status")
    list_select_related = ("sent_by",)
    search_fields = ("names", "message")
    ordering = ("-pk",)

    @display(description=_("files"))
    def files(self, upload: Upload) -> str:
        return str(upload)

    @display(description=_("status"), ordering="status", label=_TONES)
    def state(self, upload: Upload) -> tuple[str, str]:
        return upload.status, upload.get_status_display() + (f" {upload.percent}%" if upload.is_running else "")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        return Upload.objects.filter(kind__in=_visible(request)).order_by(*self.ordering)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(super().has_add_permission(request) and _loadable(request))

    def has_view_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return bool(super().has_view_permission(request, obj) or self.has_add_permission(request))

    def has_change_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return bool(super().has_delete_permission(request, obj) and not (obj and obj.is_running))

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        kinds = [choice for choice in Upload.Kind.choices if choice[0] in _loadable(request)]
        return super().formfield_for_choice_field(db_field, request, choices=[("", _("Choose")), *kinds], **kwargs)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Only for adding: a stored upload has a page of its own."""
        # Django's view would hold SQLite's write lock while a large file is copied.
        if request.method == "POST" and self.has_add_permission(request):
            upload = Upload(sent_by_id=request.user.pk)
            form = self.get_form(request)(request.POST, request.FILES, instance=upload)
            if form.is_valid():
                try:
                    uploads.hold(upload, form.cleaned_data["file"], form.options)
                except IngestError as error:
                    self.message_user(request, str(error), "error")
                    return HttpResponseRedirect(request.path)
                uploads.revise(upload, mappings.proposed(upload.kind, Sample(upload), form.options))
                self.log_addition(request, upload, [{"added": {}}])
                return HttpResponseRedirect(reverse("admin:ingest_upload_change", args=[upload.pk]))
        one_button = {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().changeform_view(request, None, form_url, one_button)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        upload = self._get_or_404(request, object_id)
        context = {
            "title": str(upload),
            "opts": self.opts,
            "original": upload,
            "upload": upload,
            "tone": _TONES.get(upload.status),
            "worker_is_silent": heartbeat.is_silent(),
            "may_add": self.has_add_permission(request),
            "may_delete": self.has_delete_permission(request, upload),
        }
        if upload.is_draft and self.has_add_permission(request) and upload.kind in _loadable(request):
            if page := preview_page.respond(request, upload):
                return self.render_page(request, "admin/ingest/upload/preview.html", context | page)
        elif upload.is_draft and request.method == "POST":
            raise PermissionDenied
        if request.method == "POST":
            return HttpResponseRedirect(request.path)
        context["bad_records"] = preview_page.by_record(RowError(*error) for error in upload.first_errors)
        return self.render_page(request, "admin/ingest/upload/progress.html", context)

    def get_urls(self) -> list[URLPattern]:
        report = self.admin_site.admin_view(self.report_view)
        return [path("<int:object_id>/report/", report, name="ingest_upload_report"), *super().get_urls()]

    def report_view(self, request: HttpRequest, object_id: int) -> Any:
        upload = self._get_or_404(request, str(object_id))
        if not default_storage.exists(upload.report_path):
            raise Http404
        report = default_storage.open(upload.report_path)
        return FileResponse(report, as_attachment=True, filename=f"upload-{upload.pk}-errors.csv")

    def _get_or_404(self, request: HttpRequest, object_id: str) -> Upload:
        if not self.has_view_permission(request):
            raise PermissionDenied
        upload: Upload | None = self.get_object(request, unquote(object_id))
        if upload is None:
            raise Http404
        return upload
