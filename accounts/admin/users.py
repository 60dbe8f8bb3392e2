from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from accounts import addresses
from accounts.erasure import erase_user
from accounts.models import User
from core.admin.base import ModelAdmin
from core.admin.lists import LongListAdmin

_CHOICES = (
    "personalise",
    "titles",
    "level",
    "salary_min",
    "salary_period",
    "locations",
    "radius_km",
    "employment_types",
    "workplaces",
    "hidden_companies",
)
_DATES = ("date_joined", "onboarded_at", "last_login")
_POWERS = ("is_staff", "is_superuser", "groups", "user_permissions")


class NewUserForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].required = True


@admin.register(User)
class UserAdmin(LongListAdmin, auth_admin.UserAdmin):
    form, add_form, change_password_form = UserChangeForm, NewUserForm, AdminPasswordChangeForm
    list_display = ("ref", "email", "confirmed", "date_joined", "personalise", "is_staff")
    list_filter = ("is_staff", "is_active", "personalise")
    search_fields = ("ref",)
    search_help_text = _("An id, or the start of an email address")
    fieldsets = (
        (None, {"fields": ("ref", "email", "confirmed", "password", "is_active")}),
        (_("What they chose"), {"fields": _CHOICES}),
        (_("Permissions"), {"fields": _POWERS}),
        (_("Dates"), {"fields": _DATES}),
    )
    add_fieldsets = ((None, {"fields": ("email", "password1", "password2")}),)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        theirs = ["ref", "confirmed", *_CHOICES, *_DATES]
        return theirs if request.user.is_superuser else [*theirs, *_POWERS]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).annotate(confirmed_address=addresses.confirmed_address("pk"))

    @display(description=_("Address confirmed"), boolean=True)
    def confirmed(self, user: Any) -> bool | None:
        return user.confirmed_address is not None if user.email else None

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if change and (stored := User.objects.get(pk=obj.pk)).email != obj.email:
            addresses.tell_former_address(stored, obj.email)
            obj.pending_email = None
        super().save_model(request, obj, form, change)

    def search_condition(self, term: str) -> Q:
        return Q(ref=term) | Q(email__startswith=term.lower())

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and _may_manage(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request, obj) and _may_manage(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Erasure takes all that is theirs, which is too much to list and needs no other permission."""
        names = [_("%s, with their skills, events, lists and projects") % user for user in objs]
        lacking = set() if all(_may_manage(request, user) for user in objs) else {str(_("staff"))}
        return names, {str(User._meta.verbose_name_plural): len(names)}, lacking, []

    def log_deletions(self, request: HttpRequest, queryset: Any) -> list[Any]:
        """An entry in the admin's log would keep the id that is being erased."""
        return []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            erase_user(user)


def _may_manage(request: HttpRequest, user: User | None) -> bool:
    """Whoever can set another's password has that other's powers."""
    return user is None or request.user.is_superuser or not (user.is_staff or user.is_superuser)


# Only the link that is mailed to an address confirms it.
admin.site.unregister(EmailAddress)
admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass
