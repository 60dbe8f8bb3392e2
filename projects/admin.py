from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminFileFieldWidget, UnfoldBooleanWidget

from core.admin.fields import AddressField, LinesField
from core.admin.records import RecordAdmin, RecordForm
from core.records.batch import Record
from projects.forms import CircuitField, resolve_circuit
from projects.models import Project, ProjectQuerySet
from projects.parts import counted_parts
from projects.records import PROJECTS, delete_projects

_READ_ONLY = ("drawing", "in_lists", "stars", "views", "owner", "feed")


class ProjectForm(RecordForm):
    kind = PROJECTS

    tags = LinesField(label=_("Tags, one on each line"))
    url = AddressField(label=_("URL"))
    circuit = CircuitField(label=_("Circuit file"), required=False, widget=UnfoldAdminFileFieldWidget)
    remove_circuit = forms.BooleanField(label=_("Remove the circuit"), required=False, widget=UnfoldBooleanWidget)

    class Meta:
        model = Project
        fields = ("ref", "access", "name", "description", "tags", "author", "url", "forked_from")

    def changes(self) -> Record:
        return resolve_circuit(super().changes())


class ProjectRecordAdmin(RecordAdmin):
    """`recommender.admin.projects` adds the search, and registers it."""

    form = ProjectForm
    list_display = ("__str__", "ref", "author", "access", "in_lists", "stars", "views")
    list_filter = ("access", "listed", "feed")
    search_fields = ("name",)
    search_help_text = _("Words, an id or an author")
    actions = ("make_private",)

    def get_queryset(self, request: HttpRequest) -> Any:
        projects: Any = super().get_queryset(request)
        return projects.with_is_public()

    def get_fields(self, request: HttpRequest, obj: Project | None = None) -> list[str]:
        may_write = obj is None or self.has_change_permission(request)
        files = ["circuit", "remove_circuit"] if obj else ["circuit"]
        return [*ProjectForm.Meta.fields, *(files if may_write else []), *(_READ_ONLY if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Project | None = None) -> list[str]:
        return ["ref", *_READ_ONLY] if obj else []

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        delete_projects(queryset)

    @action(description=_("Make the selected projects private"), permissions=["change"])
    def make_private(self, request: HttpRequest, queryset: ProjectQuerySet) -> None:
        self.change_all(queryset, access=Project.Access.PRIVATE.value)
        self.message_user(request, _("The projects are now private."))

    @display(description=_("In lists"), ordering="listed")
    def in_lists(self, project: Any) -> str:
        if project.listed:
            return str(_("Yes"))
        if not project.is_public:
            return str(_("No: not public"))
        return str(_("No: a copy") if project.design else _("No: empty"))

    @display(description=_("Circuit"))
    def drawing(self, project: Project) -> str:
        if not (circuit := getattr(project, "circuit", None)):
            return "-"
        parts = ", ".join(f"{count} × {name}" for name, count in counted_parts(circuit.parts))
        return format_html('<div style="max-width: 28rem">{}</div>{}', mark_safe(circuit.thumbnail), parts)
