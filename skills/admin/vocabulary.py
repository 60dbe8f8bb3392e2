"""The vocabulary, and the queue of names that wait to join it."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.decorators import action, display

from core.admin.base import ModelAdmin
from skills import editing
from skills.admin import merge_views
from skills.admin.forms import SkillForm
from skills.models import Alias, NoiseSkill, PendingSkill, Skill
from skills.popularity import with_counts
from skills.search import search_skills
from text.normalise import fold

# A common skill has hundreds of thousands of users, and a page lists a hundred skills.
MAX_COUNTED = 500


def _counted(number: int) -> str:
    return f"{MAX_COUNTED}+" if number > MAX_COUNTED else str(number)


class _VocabularyAdmin(ModelAdmin):
    """What the vocabulary and its review queue share, permissions included."""

    form = SkillForm
    search_fields = ("name",)
    readonly_fields = ("alias_list",)
    actions = ("approve", "hide", "merge")
    return_page = ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Skill]:
        return with_counts(super().get_queryset(request), MAX_COUNTED + 1)

    def get_fields(self, request: HttpRequest, obj: Skill | None = None) -> list[str]:
        aliases = "alias_list" if obj and not self.has_change_permission(request) else "alias_names"
        return ["name", aliases, "category", "status"]

    def search_condition(self, term: str) -> Q:
        contains = Q(key__contains=fold(term))
        return contains | Q(pk__in=Alias.objects.filter(contains).values("skill"))

    def save_model(self, request: HttpRequest, obj: Skill, form: Any, change: bool) -> None:
        try:
            editing.save_skill(obj, aliases=form.cleaned_data["alias_names"])
        except Skill.DoesNotExist:
            raise Http404 from None

    def has_view_permission(self, request: HttpRequest, obj: Skill | None = None) -> bool:
        return request.user.has_perm("skills.view_skill") or self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Skill | None = None) -> bool:
        return request.user.has_perm("skills.change_skill")

    def has_delete_permission(self, request: HttpRequest, obj: Skill | None = None) -> bool:
        """A deleted skill would leave people's profiles, and return with the next feed. Hide or merge it."""
        return False

    def has_merge_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return merge_views.may_merge(request)

    @action(description=_("Approve or show the selected skills"), permissions=["change"])
    def approve(self, request: HttpRequest, queryset: QuerySet[Skill]) -> None:
        count = editing.set_status(queryset, Skill.Status.ACTIVE)
        self.message_user(request, ngettext("%d skill is now active.", "%d skills are now active.", count) % count)

    @action(description=_("Hide the selected skills"), permissions=["change"])
    def hide(self, request: HttpRequest, queryset: QuerySet[Skill]) -> None:
        count = editing.set_status(queryset, Skill.Status.HIDDEN)
        self.message_user(request, ngettext("%d skill is now hidden.", "%d skills are now hidden.", count) % count)

    @action(description=_("Merge the selected skills…"), permissions=["merge"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Skill]) -> HttpResponse:
        ids = queryset.values_list("pk", flat=True)[: merge_views.MAX_MERGED + 1]
        return redirect(merge_views.merge_url(ids, self.return_page))

    @display(description=_("Aliases"))
    def alias_list(self, skill: Skill) -> str:
        return ", ".join(alias.name for alias in skill.aliases.all()) or self.get_empty_value_display()

    @display(description=_("People"))
    def people(self, skill: Any) -> str:
        return _counted(skill.people)

    @display(description=_("Jobs"))
    def jobs(self, skill: Any) -> str:
        return _counted(skill.jobs)


@admin.register(Skill)
class SkillAdmin(_VocabularyAdmin):
    list_display = ("name", "alias_list", "category", "state", "people", "jobs")
    list_filter = ("status", "category")
    ordering = ("key",)
    actions_list = ("show_duplicates",)
    actions_detail = ("merge_one",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Skill]:
        return super().get_queryset(request).prefetch_related("aliases")

    def get_urls(self) -> list[URLPattern]:
        merge = self.admin_site.admin_view(partial(merge_views.merge, self))
        duplicates = self.admin_site.admin_view(partial(merge_views.duplicates, self))
        return [
            path("merge/", merge, name="skills_skill_merge"),
            path("duplicates/", duplicates, name="skills_skill_duplicates"),
            *super().get_urls(),
        ]

    @action(description=_("Likely duplicates"), permissions=["view"])
    def show_duplicates(self, request: HttpRequest) -> HttpResponse:
        return redirect("admin:skills_skill_duplicates")

    @action(description=_("Merge with…"), permissions=["merge"])
    def merge_one(self, request: HttpRequest, object_id: int) -> HttpResponse:
        return redirect(merge_views.merge_url([object_id]))

    @display(description=_("Status"), ordering="status", label={"active": "success", "pending": "warning"})
    def state(self, skill: Skill) -> tuple[str, str]:
        return skill.status, skill.get_status_display()


@admin.register(NoiseSkill)
class NoiseAdmin(_VocabularyAdmin):
    list_display = ("name", "jobs", "people")
    return_page = "noise"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Skill]:
        skills: Any = super().get_queryset(request)
        return skills.noise().order_by("-jobs", "key")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(PendingSkill)
class ReviewQueueAdmin(_VocabularyAdmin):
    list_display = ("name", "people", "looks_like")
    list_per_page = 50
    return_page = "queue"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Skill]:
        skills: Any = super().get_queryset(request)
        return skills.pending().filter(people__gt=0).order_by("-people", "key")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @display(description=_("Looks like"))
    def looks_like(self, skill: Skill) -> str | None:
        for entry in search_skills(skill.name, limit=1):
            url = merge_views.merge_url([entry.id, skill.pk], self.return_page)
            link = '<a href="{}" class="text-primary-600 dark:text-primary-500">{}</a>'
            return format_html(link, url, _("Merge into %(skill)s…") % {"skill": entry.name})
        return None
