from dataclasses import replace
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminSplitDateTimeWidget

from core.admin.fields import AddressField, LinesField
from core.admin.records import RecordAdmin, RecordForm
from core.db import sql
from core.records.batch import BATCH_SIZE
from core.records.days import Day
from jobs.edits import forget_edits, save_edits
from jobs.models import Job
from jobs.records import JOBS, delete_job, job_records

MAX_SEARCH_RESULTS, MAX_SEARCH_WORDS = 1_000, 12


class DayOrTimeField(forms.SplitDateTimeField):
    """A date whose time may be left out, as it may in a record."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=UnfoldAdminSplitDateTimeWidget, **options)

    def compress(self, data_list: Any) -> datetime | None:
        if data_list and data_list[0] and data_list[1] is None:
            return Day.of(data_list[0])
        return super().compress(data_list)


class JobForm(RecordForm):
    kind = replace(JOBS, update=save_edits)

    skills = LinesField(label=_("Skills, one on each line"), rows=5)
    category = LinesField(label=_("Categories, one on each line"))
    employment_type = LinesField(label=_("Employment types, one on each line"))
    status = forms.ChoiceField(label=_("Status"), choices=Job.Status.choices[:2], widget=UnfoldAdminSelectWidget)
    url = AddressField(label=_("Address to apply at"))
    posted_at = DayOrTimeField(
        label=_("Posted at"), help_text=_("The job is not listed until then. Empty it to post a scheduled job now.")
    )
    expires_at = DayOrTimeField(label=_("Expires at"), help_text=_("With no time, the job is open through that day."))

    class Meta:
        model = Job
        fields = ("ref", "title")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            stored = job_records([self.instance])[0]
            self.initial.update({name: stored[name] for name in ("skills", "category", "employment_type")})


class OpenFilter(admin.SimpleListFilter):
    title, parameter_name = _("state"), "open"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Open")), ("later", _("Scheduled")), ("no", _("Closed or expired"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        states = {"yes": queryset.open, "later": queryset.scheduled, "no": queryset.ended}
        return states.get(self.value() or "", queryset.all)()


class SourceFilter(admin.SimpleListFilter):
    title, parameter_name = _("source"), "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        names = Job.objects.exclude(source="").order_by("source").values_list("source", flat=True)
        return [(name, name) for name in names.distinct()]

    def has_output(self) -> bool:
        return bool(self.value()) or super().has_output()  # or a source with no jobs would show everyone's

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        name = (self.value() or "").replace("\0", "")
        return queryset.of_source(name) if name else queryset


@admin.register(Job)
class JobAdmin(RecordAdmin):
    form = JobForm
    list_display = ("title", "company", "location", "ref", "posted_at", "state")
    list_filter = (OpenFilter, SourceFilter)
    search_fields = ("title",)
    search_help_text = _("Words, or an id")
    actions = ("close", "follow_feed")
    view_on_site = staticmethod(Job.get_absolute_url)  # Django's own redirect would take its host from the request

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.existing().order_by("-pk")

    def get_fieldsets(self, request: HttpRequest, obj: Job | None = None) -> list[Any]:
        editable = obj is None or self.has_change_permission(request)
        lists = ["skills", "category", "employment_type"] if editable else ["tags", "categories", "employment_types"]
        derived = ["extracted_skills"] if obj else []
        inferred = ["listed_as"] if obj else []
        if obj and obj.feed != Job.Feed.NONE:
            derived.append("origin")
        return [
            (None, {"fields": ["ref", "title", "company", "location", "description", *lists, *derived]}),
            (_("Level and workplace"), {"fields": ["level", "workplace", *inferred]}),
            (_("Position, if the location does not give it"), {"fields": ["country", "latitude", "longitude"]}),
            (_("Pay"), {"fields": ["salary_min", "salary_max", "salary_period", "currency"]}),
            (_("Applying"), {"fields": ["apply_email", "url", "status", "posted_at", "expires_at"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Job | None = None) -> list[str]:
        return ["ref", "tags", "listed_as", "extracted_skills", "origin"] if obj else []

    def search_condition(self, term: str) -> Q:
        found = list(Job.objects.containing(term.split()[:MAX_SEARCH_WORDS]).ids()[:MAX_SEARCH_RESULTS])
        return Q(pk__in=found) | Q(ref=term)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        names = [_("%s (its events are kept)") % job for job in objs]
        return names, {str(Job._meta.verbose_name_plural): len(names)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        for job in queryset:
            delete_job(job)

    @action(description=_("Close the selected jobs"), permissions=["change"])
    def close(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        self.change_all(queryset, status=Job.Status.CLOSED.value)
        self.message_user(request, _("The jobs are closed."))

    @action(description=_("Let the next load overwrite my edits of the selected jobs"), permissions=["change"])
    def follow_feed(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        edited = list(queryset.exclude(edited="").values_list("ref", flat=True))
        for refs in sql.chunks(edited, BATCH_SIZE):
            forget_edits(refs)
        self.message_user(request, _("The next load gives these jobs its own values."))

    @display(description=_("Where it came from"))
    def origin(self, job: Job) -> str:
        origin = _("The source “%s”.") % job.source if job.source else _("A file.")
        if not job.edited:
            return f"{origin} {_('What you change here is kept when it is loaded again.')}"
        kept = _("These were edited here, and later loads leave them alone: %s.")
        return f"{origin} {kept % ', '.join(job.edited.split())}"

    @display(description=_("State"), label={"open": "success", "scheduled": "info", "ended": "default"})
    def state(self, job: Job) -> tuple[str, str]:
        if job.is_open:
            return "open", str(_("Open"))
        if job.is_scheduled:
            return "scheduled", str(_("Scheduled"))
        return "ended", str(_("Expired") if job.status == Job.Status.OPEN else _("Closed"))

    @display(description=_("Listed as"))
    def listed_as(self, job: Job) -> str:
        level = f"{job.get_level_key_display()}, {job.get_level_basis_display()}"
        return f"{level}. {job.get_workplace_key_display()}." if job.level_key else "-"

    @display(description=_("Skills"))
    def tags(self, job: Job) -> str:
        return ", ".join(job_records([job])[0]["skills"])

    @display(description=_("Skills that its text names"))
    def extracted_skills(self, job: Job) -> str:
        return ", ".join(job_records([job])[0]["extracted_skills"])
