"""A person's account and their data."""

import logging
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.views import PasswordResetView, SignupView
from django.conf import settings
from django.contrib import auth, messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.erasure import erase_user
from accounts.models import User
from portal.accounts.download import personal_data
from portal.accounts.forms import ConfirmForm, EmailForm
from portal.visitors import signed_in

logger = logging.getLogger(__name__)


@require_safe
@never_cache
@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, "portal/accounts/account.html")


@never_cache
@signed_in
def change_email(request: HttpRequest, user: User) -> HttpResponse:
    form = EmailForm(request, user)
    if not form.is_valid():
        return render(request, "portal/accounts/email.html", {"form": form})
    user.email = form.cleaned_data["email"]
    user.save(update_fields=["email"])
    messages.success(request, _("Your email address has been changed."))
    return redirect("account")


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


class SignUp(SignupView):
    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["password1"].help_text = _("At least 8 characters, and hard to guess.")
        return form

    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:
            # The same form, sent twice at once, has just taken the address.
            form.add_error("email", get_adapter().validation_error("email_taken"))
            return self.form_invalid(form)


class ResetPassword(PasswordResetView):
    """Never says that a mail is on its way when none is."""

    def form_valid(self, form: Any) -> Any:
        if not settings.KINDRED_HAS_MAIL:
            return self.form_invalid(form)
        try:
            return super().form_valid(form)
        except OSError as error:
            logger.error("A password reset was not mailed: %s", type(error).__name__)
            form.add_error(None, _("The email could not be sent just now. Try again in a few minutes."))
            return self.form_invalid(form)
