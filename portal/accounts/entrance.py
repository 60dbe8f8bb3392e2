"""Signing up, and resetting a password."""

from contextlib import suppress
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.account.views import PasswordResetFromKeyView, PasswordResetView, SignupView
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.generic import TemplateView

from accounts import addresses
from accounts.models import User
from portal.accounts import claims
from portal.accounts.forms import NewPasswordForm, SignUpForm
from portal.accounts.links import Link

link_sent = TemplateView.as_view(template_name="account/verification_sent.html")


class SignUp(SignupView):
    def form_valid(self, form: SignUpForm) -> HttpResponse:
        try:
            if not form.holder:
                return super().form_valid(form)
        except IntegrityError:
            # The same form, sent twice at once, has just taken the address.
            form.full_clean()
            if not form.holder:
                raise
        if form.errors:
            return self.form_invalid(form)
        return self._with_held_address(form.holder, form.cleaned_data["password1"])

    def _with_held_address(self, holder: User, password: str) -> HttpResponse:
        """Someone who knows the account's password has only signed up twice."""
        with suppress(ValidationError):  # too many attempts
            if get_adapter().authenticate(self.request, email=holder.email, password=password) == holder:
                onward = self.get_next_url() or get_adapter().get_signup_redirect_url(self.request)
                return perform_login(self.request, holder, redirect_url=onward)
        claims.begin(self.request, holder, password, self.get_next_url())
        return redirect("account_email_verification_sent")


class ResetPassword(PasswordResetView):
    """Never says that a mail is on its way when none is."""

    def form_valid(self, form: Any) -> HttpResponse:
        return super().form_valid(form) if settings.KINDRED_HAS_MAIL else self.form_invalid(form)


class ChooseNewPassword(PasswordResetFromKeyView):
    """The link came to the account's address, and the new password shuts out all others, so this confirms it too."""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        if self.reset_user:
            context["link"] = Link(self.reset_user, self.reset_user.email)
        return context

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        try:
            with transaction.atomic():
                addresses.confirm(self.request, form.user, form.user.email)
                User.objects.filter(pk=form.user.pk).update(pending_email=None)
                return super().form_valid(form)
        except addresses.AddressUnavailable:
            return self.render_to_response(self.get_context_data(token_fail=True))
