"""Making, running and reading A/B tests."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import TextField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import StackedInline
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextareaWidget

from core.admin.base import ModelAdmin
from core.idempotency import idempotent
from core.queue import enqueue
from recommender.admin.arm_forms import UNTESTABLE, ArmForm, ArmFormSet
from recommender.admin.experiment_page import page_context
from recommender.admin.figures import Cell, Table
from recommender.builds.models import Name, Recommender
from recommender.builds.settings import settings_with
from recommender.engine.config import described
from recommender.experiments import lifecycle, rollup
from recommender.experiments.models import Arm, Experiment

MAX_ARMS = 8
_ROLLUP_SECONDS = 5
_PAGE = "admin:experiments_experiment_report"


class ArmInline(StackedInline):
    """Whoever may draft an experiment may draft its arms."""

    model = Arm
    form = ArmForm
    formset = ArmFormSet
    fields = ("name", "model", "weight", "overrides")
    verbose_name_plural = _("Arms: the first is the control")
    extra, min_num, max_num = 0, 2, MAX_ARMS

    def get_formset(self, request: HttpRequest, obj: Experiment | None = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, validate_max=True, **kwargs)

    def has_change_permission(self, request: HttpRequest, obj: Experiment | None = None) -> bool:
        return request.user.has_perm(f"experiments.{'change' if obj else 'add'}_experiment")

    has_add_permission = has_delete_permission = has_view_permission = has_change_permission


@admin.register(Experiment)
class ExperimentAdmin(ModelAdmin):
    list_display = ("page", "state", "started_at", "ended_at")
    list_display_links = None
    list_filter = ("status",)
    search_fields = ("name", "question")
    ordering = ("-created_at",)
    formfield_overrides = {TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 2})}}
    change_form_after_template = "admin/experiments/settings.html"

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        act = guard(require_POST(idempotent(self.act)))
        return [
            path("<int:pk>/report/", guard(self.report), name="experiments_experiment_report"),
            path("<int:pk>/do/<slug:step>/", act, name="experiments_experiment_act"),
            *super().get_urls(),
        ]

    def has_promote_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request) and request.user.has_perm("builds.change_recommender")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without a line for each of its users. One that is under way is protected."""
        under_way = Experiment.objects.under_way().filter(pk__in=[experiment.pk for experiment in objs])
        protected = [_("“%s” is under way. End it first.") % experiment for experiment in under_way]
        return [str(experiment) for experiment in objs], {}, set(), protected

    def get_inlines(self, request: HttpRequest, obj: Experiment | None = None) -> list[Any]:
        """Arms are fixed from the start: a change would move users from one to another."""
        return [ArmInline] if obj is None or obj.status == Experiment.Status.DRAFT else []

    def get_formset_kwargs(self, request: HttpRequest, obj: Experiment, inline: Any, prefix: str) -> dict[str, Any]:
        model = Recommender.named(Name.JOBS).serving_model
        first = [{"name": name, "model": model} for name in (_("Control"), _("Challenger"))]
        return super().get_formset_kwargs(request, obj, inline, prefix) | {"initial": [] if obj.pk else first}

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)
        with transaction.atomic():
            Recommender.named(Name.JOBS, lock=True)  # so that it cannot start while its arms are being changed
            stored = self.get_object(request, object_id) if object_id else None
            has_started = stored and stored.status != Experiment.Status.DRAFT
            if has_started and "arms-TOTAL_FORMS" in request.POST:
                error = _("Nothing was saved, because the experiment started after you opened the page.")
                self.message_user(request, error, messages.ERROR)
                return redirect(_PAGE, object_id)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["inline_admin_formsets"]:
            context["settings_table"] = _settings_table()
        return super().render_change_form(request, context, *args, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> None:
        super().save_related(request, form, *args, **kwargs)
        if form.instance.status == Experiment.Status.DRAFT:
            form.instance.arms.exclude(error="").update(scores=None, error="")  # saving tries a failed arm again
        enqueue(lifecycle.PREPARE_TASK)

    def response_post_save_change(self, request: HttpRequest, obj: Experiment) -> HttpResponse:
        return redirect(_PAGE, obj.pk) if self.has_view_permission(request) else redirect("admin:index")

    response_post_save_add = response_post_save_change

    @display(description=_("Name"), ordering="name")
    def page(self, experiment: Experiment) -> str:
        url = reverse(_PAGE, args=[experiment.pk])
        return format_html('<a href="{}" class="font-medium text-important">{}</a>', url, experiment)

    @display(description=_("Status"), ordering="status", label={"running": "success", "starting": "info"})
    def state(self, experiment: Experiment) -> tuple[str, str]:
        return experiment.status, experiment.get_status_display()

    def report(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        experiment = get_object_or_404(Experiment, pk=pk)
        context = page_context(experiment) | {
            "opts": self.opts,
            "original": experiment,
            "may_change": self.has_change_permission(request),
            "may_promote": self.has_promote_permission(request),
        }
        return self.render_page(request, "admin/experiments/report.html", context)

    def act(self, request: HttpRequest, pk: int, step: str) -> HttpResponse:
        if not (self.has_promote_permission if step == "promote" else self.has_change_permission)(request):
            raise PermissionDenied
        experiment = get_object_or_404(Experiment, pk=pk)
        try:
            done = _take_step(step, experiment, request)
        except lifecycle.TransitionError as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            if done:
                self.log_change(request, experiment, done)
                self.message_user(request, done, messages.SUCCESS)
        return redirect(_PAGE, pk)


def _take_step(step: str, experiment: Experiment, request: Any) -> str:
    """Takes the step, and says what changed."""
    if step == "start":
        lifecycle.start(experiment)
        return str(_("The experiment was started."))
    if step == "end":
        lifecycle.end(experiment)
        return str(_("The experiment was stopped. Everyone gets the site's default."))
    if step == "read":
        rollup.roll_up(_ROLLUP_SECONDS)
        lifecycle.take_reading(experiment)
        return ""
    arm = {str(arm.pk): arm for arm in experiment.arms.all()}.get(request.POST.get("arm"))
    if step != "promote" or arm is None:
        raise Http404
    lifecycle.promote(arm, by=request.user)
    return _("“%s” is now the default for everyone.") % arm


def _settings_table() -> Table:
    known = described(settings_with(Name.JOBS, Recommender.named(Name.JOBS).overrides))
    rows = [
        [
            Cell(name, setting.meaning),
            Cell(f"{setting.value:g}", f"{setting.low:g}–{setting.high:g}"),
            Cell(str(_("Yes") if setting.refit else _("No"))),
        ]
        for name, setting in known.items()
        if not name.startswith(UNTESTABLE)
    ]
    return Table([str(_("Setting")), str(_("Site's value")), str(_("Needs its own build"))], rows)
