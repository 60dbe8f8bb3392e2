from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.decorators import action, display

from accounts.addresses import confirmed_address
from accounts.models import User
from core.admin.lists import ReadOnlyAdmin
from jobs.events import record_event
from jobs.models import Application, Delivery, Event, Job, View
from skills.profiles import skills_of


class _EventsAdmin(ReadOnlyAdmin):
    ordering = ("-at", "-pk")
    sortable_by = ("at",)
    search_fields = ("ref",)
    search_help_text = _("A user's id or email address, or a job's id")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("user", "job").defer("job__description")

    def search_condition(self, term: str) -> Q:
        """Finds the user or job first, so that the events are reached through an index."""
        users = list(User.objects.known_as(term).values_list("pk", flat=True))
        jobs = list(Job.objects.filter(ref=term).values_list("pk", flat=True))
        return Q(user__in=users) | Q(job__in=jobs)


@admin.register(Event)
class EventAdmin(_EventsAdmin):
    list_display = ("at", "kind", "user", "job", "query", "reason")
    list_filter = ("kind",)


@admin.register(View)
class ViewAdmin(_EventsAdmin):
    list_display = fields = ("at", "user", "job", "list_id")


@admin.register(Application)
class ApplicationAdmin(_EventsAdmin):
    list_display = ("at", "user", "confirmed", "job", "route", "hired")
    list_filter = ("delivery__route",)
    fields = ("at", "user", "confirmed", "job", "route", "hired", "applicant", "note", "skills", "error")
    actions = ("mark_hired",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        hires = Event.objects.filter(kind=Event.Kind.HIRE, user=OuterRef("user"), job=OuterRef("job"))
        # For EXISTS, PostgreSQL reads every hire there is, to answer for one page.
        hire = Subquery(hires.values("pk")[:1])
        applications = super().get_queryset(request).select_related("delivery")
        return applications.annotate(hire=hire, confirmed_address=confirmed_address("user"))

    def has_hire_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("jobs.change_application")

    @action(description=_("Mark the selected applicants as hired"), permissions=["hire"])
    def mark_hired(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        count = sum(record_event(each.user, Event.Kind.HIRE, each.job) for each in queryset.filter(hire=None))
        self.message_user(request, ngettext("%d hire was recorded.", "%d hires were recorded.", count) % count)

    @display(description=_("Hired"), boolean=True)
    def hired(self, application: Any) -> bool:
        return application.hire is not None

    @display(description=_("Address confirmed"), boolean=True)
    def confirmed(self, application: Any) -> bool | None:
        return application.confirmed_address is not None if application.user.email else None

    @display(description=_("Route"))
    def route(self, application: Application) -> str:
        delivery = _delivery(application)
        if delivery.route == Delivery.Route.MAIL and not delivery.sent_at:
            return str(_("Waits to be mailed") if delivery.due_at else _("Waits for the address to be confirmed"))
        return str(delivery.get_route_display() or _("By file or API"))

    @display(description=_("Applicant's name"))
    def applicant(self, application: Application) -> str:
        return _delivery(application).name

    @display(description=_("Note"))
    def note(self, application: Application) -> str:
        return _delivery(application).note

    @display(description=_("Their skills"))
    def skills(self, application: Application) -> str:
        return ", ".join(skills_of(application.user_id).values())

    @display(description=_("Why it was not mailed"))
    def error(self, application: Application) -> str:
        return _delivery(application).error


def _delivery(application: Application) -> Delivery:
    return getattr(application, "delivery", None) or Delivery()
