from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.forms import AuthenticationForm

from accounts.models import User


class ConfirmForm(forms.Form):
    """Asks for the password again. Wrong guesses count towards the limit on sign-in attempts."""

    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.user = request, user

    def clean_password(self) -> None:
        credentials = {"email": self.user.email, "password": self.cleaned_data["password"]}
        if get_adapter().authenticate(self.request, **credentials) != self.user:
            raise forms.ValidationError(_("That is not your password."))


class EmailForm(ConfirmForm):
    email = forms.EmailField(label=_("New email address"), max_length=254)
    field_order = ["email", "password"]

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exclude(pk=self.user.pk).exists():
            raise forms.ValidationError(_("Another account has this address."))
        return email


class AdminLoginForm(AuthenticationForm):
    """The admin's own sign-in, under the same limit on attempts as the site's."""

    def clean(self) -> dict[str, Any]:
        email, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if email and password:
            self.user_cache = get_adapter().authenticate(self.request, email=email, password=password)
            if self.user_cache is None:
                raise self.get_invalid_login_error()
            self.confirm_login_allowed(self.user_cache)
        return dict(self.cleaned_data)
