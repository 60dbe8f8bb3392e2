"""The Recommenders page: each one's live build and scores, with rebuild, rollback and settings."""

from typing import Any, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from core.admin.base import ModelAdmin
from core.drafts import keeps_draft, take_draft
from core.idempotency import idempotent
from core.queue import enqueue
from recommender.admin.figures import Cell, Table
from recommender.admin.inspector import inspect
from recommender.admin.settings_form import SettingsForm
from recommender.builds import pointer
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Evaluation, Recommender
from recommender.builds.pending import request_rebuild
from recommender.training.evaluation import EVALUATED, score_table


@admin.register(Recommender)
class RecommenderAdmin(ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("", guarded(self.changelist_view), name="builds_recommender_changelist"),
            path("inspector/", guarded(inspect), name="builds_recommender_inspector"),
            path("<name>/settings/", keeps_draft(guarded(self.edit_settings)), name="builds_recommender_settings"),
            path("<name>/<step>/", guarded(require_POST(idempotent(self.act))), name="builds_recommender_act"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        context = {
            "title": _("Recommenders"),
            "panels": [_panel(Recommender.named(name)) for name in enabled_recommenders()],
            "may_change": self.has_change_permission(request),
        }
        return self.render_page(request, "admin/builds/recommenders.html", context)

    def _changeable(self, request: HttpRequest, name: str) -> Recommender:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if name not in enabled_recommenders():
            raise Http404
        return Recommender.named(name)

    def edit_settings(self, request: HttpRequest, name: str) -> HttpResponse:
        recommender = self._changeable(request, name)
        if request.method != "POST":
            form = SettingsForm(recommender, take_draft(request, request.path))
        else:
            with transaction.atomic():
                form = SettingsForm(Recommender.named(name, lock=True), request.POST)
                if form.is_valid():
                    form.save(cast(User, request.user))
                    messages.success(request, _("The settings are saved."))
                    return redirect("admin:builds_recommender_changelist")
        context = {"title": _("Model settings: %s") % recommender, "form": form, "recommender": recommender}
        return self.render_page(request, "admin/builds/settings.html", context)

    def act(self, request: HttpRequest, name: str, step: str) -> HttpResponse:
        self._changeable(request, name)
        if step == "rebuild":
            request_rebuild(name)
            news = _("A rebuild is on its way. The live build serves until the new one passes its checks.")
            messages.success(request, news)
        elif step == "evaluate" and name in EVALUATED:
            enqueue("recommender.tasks.evaluate", name)
            messages.success(request, _("The worker will score the models. Look here again in a while."))
        elif step == "roll-back":
            _roll_back(request, name)
        elif step == "release":
            pointer.release(name)
            messages.success(request, _("The newest build is live again."))
        else:
            raise Http404
        return redirect("admin:builds_recommender_changelist")


@transaction.atomic
def _roll_back(request: HttpRequest, name: str) -> None:
    live = str(Recommender.named(name, lock=True).live_id)
    if request.POST.get("live", live) != live:
        messages.error(request, _("Nothing was rolled back, because the live build changed after you opened the page."))
    elif earlier := pointer.roll_back(name):
        messages.success(request, _("%s is live, and stays so until you release it.") % earlier)
    else:
        messages.error(request, _("No earlier build is kept."))


def _panel(recommender: Recommender) -> dict[str, Any]:
    name = recommender.name
    evaluation = recommender.latest_evaluation()
    summary = recommender.live.summary if recommender.live else {}
    steps = {"rebuild": _("Rebuild now")}
    if name in EVALUATED:
        steps["evaluate"] = _("Score the models")
    if pointer.builds_before_live(recommender).exists():
        steps["roll-back"] = _("Roll back")
    if recommender.pinned:
        steps["release"] = _("Release")
    return {
        "recommender": recommender,
        "model": recommender.serving_model,
        "latest": recommender.builds().first(),
        "summary": {key.replace("_", " "): value for key, value in summary.items()},
        "evaluation": evaluation,
        "scores": scores_table(evaluation) if evaluation and evaluation.has_scores else None,
        "steps": steps,
    }


def scores_table(evaluation: Evaluation) -> Table:
    header, *rows = score_table(evaluation.scores)
    # The interval, after the space, becomes the cell's note.
    return Table(header, [[Cell(*text.partition(" ")[::2]) for text in row] for row in rows])
