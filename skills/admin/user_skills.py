"""Who has which skill."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.locks import lock_user
from accounts.models import User
from core.admin.lists import LongListAdmin
from skills import vocabulary
from skills.models import UserSkill
from skills.profiles import remove_user_skills
from text.normalise import fold


@admin.register(UserSkill)
class UserSkillAdmin(LongListAdmin):
    list_display = ("user", "skill", "source", "added_at")
    list_filter = ("source",)
    list_select_related = ("user", "skill")
    search_fields = ("user__ref",)
    search_help_text = _("A person's id or email address, or a skill's name")
    raw_id_fields = ("user",)
    autocomplete_fields = ("skill",)
    readonly_fields = ("source", "added_at")
    sortable_by = ()

    def search_condition(self, term: str) -> Q:
        """Whole values only, so that an index answers however many rows there are."""
        people = list(User.objects.known_as(term).values_list("pk", flat=True))
        skills = vocabulary.ids_by_key([fold(term)]).values()
        return Q(user__in=people) | Q(skill__in=skills)

    def has_change_permission(self, request: HttpRequest, obj: UserSkill | None = None) -> bool:
        """A row records when and how a skill was added, so it is added or removed, never rewritten."""
        return False

    def save_model(self, request: HttpRequest, obj: UserSkill, form: Any, change: bool) -> None:
        lock_user(obj.user)
        obj.save()
        vocabulary.approve_popular([obj.skill_id])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[UserSkill]) -> None:
        remove_user_skills(queryset)
