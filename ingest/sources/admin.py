"""Sources of jobs, each with a page of its runs."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from unfold.decorators import action, display

from core import heartbeat
from core.admin.base import ModelAdmin
from ingest.sources import schedule
from ingest.sources.credentials import shown_address
from ingest.sources.forms import MAPPING_FIELDS, SourceForm
from ingest.sources.health import problem_of
from ingest.sources.models import JobSource, Run
from jobs.feed import CHANGES_NOTED

RUNS_ON_PAGE = 20
_RIGHTS_TO_LOAD = ("jobs.add_job", "jobs.change_job")  # a source does both, on behalf of whoever set it up
_TONES = {"done": "success", "running": "info", "incomplete": "warning", "failed": "danger"}
_CHANGES = {"created": _("Created"), "updated": _("Updated"), "closed": _("Closed"), "reopened": _("Reopened")}


@admin.register(JobSource)
class SourceAdmin(ModelAdmin):
    form = SourceForm
    compressed_fields = False
    list_display = ("link", "origin", "state", "open_jobs", "last_run")
    list_display_links = None
    search_fields = ("name",)
    ordering = ("name",)
    actions = ("fetch",)

    def get_fieldsets(self, request: HttpRequest, obj: JobSource | None = None) -> list[Any]:
        removals = [f"remove_{name}" for name in ("header", "address") if obj and getattr(obj, name)]
        more = ["secret_header", *removals, "lifetime_days", "quiet_days"]
        return [
            (None, {"fields": ["secret_address", "name", "minutes"]}),
            (_("If the feed needs explaining"), {"fields": MAPPING_FIELDS, "classes": ["collapse"]}),
            (_("More"), {"fields": more, "classes": ["collapse"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: JobSource | None = None) -> list[str]:
        return ["name"] if obj else []

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(super().has_add_permission(request) and request.user.has_perms(_RIGHTS_TO_LOAD))

    def has_change_permission(self, request: HttpRequest, obj: JobSource | None = None) -> bool:
        return bool(super().has_change_permission(request, obj) and request.user.has_perms(_RIGHTS_TO_LOAD))

    def has_delete_permission(self, request: HttpRequest, obj: JobSource | None = None) -> bool:
        return bool(super().has_delete_permission(request, obj) and request.user.has_perm("jobs.change_job"))

    def has_view_permission(self, request: HttpRequest, obj: JobSource | None = None) -> bool:
        return bool(super().has_view_permission(request, obj) or self.has_add_permission(request))

    @method_decorator(sensitive_post_parameters("secret_address", "secret_header"))
    def changeform_view(self, request: HttpRequest, object_id: Any = None, *args: Any, **kwargs: Any) -> HttpResponse:
        if object_id and request.method == "GET" and not self.has_change_permission(request):
            source = self.get_object(request, object_id) if self.has_view_permission(request) else None
            if source:
                return redirect(source.get_admin_url())
        return super().changeform_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: JobSource, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        schedule.wake_worker()

    def response_post_save_add(self, request: HttpRequest, obj: JobSource) -> HttpResponse:
        return redirect(obj.get_admin_url())

    def response_post_save_change(self, request: HttpRequest, obj: JobSource) -> HttpResponse:
        return redirect(obj.get_admin_url())

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        words = _("%(name)s, with its runs. Its open jobs (%(count)d) are closed, and their applications are kept.")
        names = [words % {"name": source, "count": source.jobs.not_ended().count()} for source in objs]
        return names, {str(self.opts.verbose_name_plural): len(names)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[JobSource]) -> None:
        queryset.delete()
        schedule.wake_worker()

    @action(description=_("Fetch the selected sources now"), permissions=["change"])
    def fetch(self, request: HttpRequest, queryset: QuerySet[JobSource]) -> None:
        for source in queryset:
            schedule.request_fetch(source)
        self.message_user(request, _("A worker will fetch those that have an address."))

    @display(description=_("name"), ordering="name")
    def link(self, source: JobSource) -> str:
        return format_html('<a class="text-link" href="{}">{}</a>', source.get_admin_url(), source)

    @display(description=_("from"))
    def origin(self, source: JobSource) -> str:
        return shown_address(source.address) or str(_("Uploads"))

    @display(description=_("state"), label={"well": "success", "unwell": "danger", "new": "default"})
    def state(self, source: JobSource) -> tuple[str, str]:
        if problem := problem_of(source):
            return "unwell", problem.label
        return ("well", str(_("Working"))) if source.last_finished_run() else ("new", str(_("Not run yet")))

    @display(description=_("open jobs"))
    def open_jobs(self, source: JobSource) -> int:
        return source.jobs.not_ended().count()

    @display(description=_("last run"))
    def last_run(self, source: JobSource) -> Any:
        return source.runs.values_list("started_at", flat=True).first()

    def get_urls(self) -> list[URLPattern]:
        protect = self.admin_site.admin_view
        return [
            path("<int:pk>/runs/", protect(self.runs_view), name="sources_jobsource_runs"),
            path("<int:pk>/fetch/", protect(require_POST(self.fetch_view)), name="sources_jobsource_fetch"),
            *super().get_urls(),
        ]

    def runs_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        source = get_object_or_404(JobSource, pk=pk)
        is_due = JobSource.objects.due().filter(pk=pk).exists()  # first, since a run begins before it stops being due
        page = Paginator(source.runs.all(), RUNS_ON_PAGE).get_page(request.GET.get("page"))
        runs = [(run, _TONES.get(run.status), _changes(run)) for run in page]
        last = source.last_finished_run()
        upload_query = urlencode({"kind": "jobs", "source": source.name, "full": 1})
        context = {
            "title": str(source),
            "opts": self.opts,
            "original": source,
            "source": source,
            "address": shown_address(source.address),
            "problem": problem_of(source),
            "open_jobs": self.open_jobs(source),
            "page": page,
            "runs": runs,
            "changes_noted": CHANGES_NOTED,
            "is_due": is_due,
            "is_running": any(run.status == Run.Status.RUNNING for run in page),
            "incomplete_run": last if last and last.fetched and last.status == Run.Status.INCOMPLETE else None,
            "worker_is_silent": heartbeat.is_silent(),
            "may_change": self.has_change_permission(request),
            "upload_url": f"{reverse('admin:ingest_upload_add')}?{upload_query}",
        }
        return self.render_page(request, "admin/sources/runs.html", context)

    def fetch_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        source = get_object_or_404(JobSource, pk=pk)
        accepted, last = request.POST.get("accept"), source.last_finished_run()
        if not accepted:
            schedule.request_fetch(source)
        elif last and accepted == str(last.pk):
            schedule.request_fetch(source, allow_shrink=True)
            self.log_change(request, source, "Accepted a feed that seemed incomplete.")
        else:
            self.message_user(request, _("Nothing was closed, since there has been another run. Check it."), "warning")
        return redirect(source.get_admin_url())


def _changes(run: Run) -> list[tuple[Any, list[Any]]]:
    return [(label, run.changes[name]) for name, label in _CHANGES.items() if run.changes.get(name)]
