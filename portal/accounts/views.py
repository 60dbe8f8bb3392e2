"""A person's account and their data."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.addresses import awaits_confirmation
from accounts.erasure import erase_user
from accounts.models import User
from portal.accounts.download import personal_data
from portal.accounts.forms import ConfirmForm
from portal.visitors import signed_in


@require_safe
@never_cache
@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, "portal/accounts/account.html", {"unconfirmed": awaits_confirmation(user)})


@require_POST
@signed_in
def personalise(request: HttpRequest, user: User) -> HttpResponse:
    user.personalise = request.POST.get("personalise") == "on"
    user.save(update_fields=["personalise"])
    messages.success(request, _("Personalisation is on.") if user.personalise else _("Personalisation is off."))
    return redirect("account")


@require_safe
@never_cache
@signed_in
def download(request: HttpRequest, user: User) -> HttpResponse:
    return JsonResponse(
        personal_data(user),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="my-data.json"'},
    )


@never_cache
@signed_in
def erase(request: HttpRequest, user: User) -> HttpResponse:
    form = ConfirmForm(request, user)
    if not form.is_valid():
        return render(request, "portal/accounts/erase.html", {"form": form})
    erase_user(user)
    auth.logout(request)
    messages.success(request, _("Your account and your data have been erased."))
    return redirect("home")
