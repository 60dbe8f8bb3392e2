from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.forms import AuthenticationForm

from accounts.addresses import is_claimable, other_holder
from accounts.models import User

_PASSWORD_ADVICE = _("At least 8 characters, and hard to guess.")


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
        if email == self.user.email and settings.KINDRED_HAS_MAIL:
            raise forms.ValidationError(_("That is your address already."))
        holder = other_holder(email, self.user)
        if holder and not is_claimable(holder):
            raise forms.ValidationError(_("Another account has this address."))
        return email


class SignUpForm(allauth.SignupForm):
    holder: User | None = None  # the account that has the address, but has not confirmed it

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _PASSWORD_ADVICE

    def validate_unique_email(self, value: str) -> str:
        self.holder = other_holder(value)
        if self.holder and not is_claimable(self.holder):
            raise get_adapter().validation_error("email_taken")
        return value


class ClaimForm(forms.Form):
    password = forms.CharField(
        label=_("A password for your new account"),
        help_text=_PASSWORD_ADVICE,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, request: HttpRequest, address: str) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.address = address

    def clean_password(self) -> str:
        return get_adapter().clean_password(self.cleaned_data["password"], User(email=self.address))


class ChangePasswordForm(allauth.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["oldpassword"].label = _("Your present password")
        _reword_passwords(self)


class NewPasswordForm(allauth.ResetPasswordKeyForm):
    """The form behind a reset link. The link proves whose the mailbox is, but not who made the account."""

    mine = forms.BooleanField(
        label=_("I made this account"), error_messages={"required": _("Tick this, or start a new account.")}
    )
    field_order = ["mine"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not (self.user and is_claimable(self.user)):
            del self.fields["mine"]
        _reword_passwords(self)


def _reword_passwords(form: forms.Form) -> None:
    form.fields["password1"].label = _("New password")
    form.fields["password1"].help_text = _PASSWORD_ADVICE
    form.fields["password2"].label = _("The new password again")
    for field in form.fields.values():
        field.widget.attrs.pop("placeholder", None)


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
