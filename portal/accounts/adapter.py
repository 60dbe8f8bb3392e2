"""How django-allauth fits this site."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import AUTHENTICATION_METHODS_SESSION_KEY
from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.locks import Lock, lock_ids
from accounts.models import User
from core import account_mail
from core.links import absolute_url
from portal.accounts import links
from portal.skills.profile import adopt_visitor


class Adapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": _("That address and password do not go together."),
        "email_taken": _("This address is already registered. Sign in, or reset your password."),
        "enter_current_password": _("That is not your password."),
        "too_many_login_attempts": _("There have been too many wrong passwords. Try again in five minutes."),
    }

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        # django-allauth notes the address here, where an erasure from another device would not reach it.
        request.session.pop(AUTHENTICATION_METHODS_SESSION_KEY, None)
        request.session.pop("claim", None)
        adopt_visitor(request.session, user)

    def clean_email(self, email: str) -> str:
        """The form's own field takes longer addresses than a user can store."""
        User._meta.get_field("email").run_validators(email)
        return email

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        return reverse("onboarding" if "jobs" in settings.KINDRED_FEATURES else "home")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template != "account/messages/logged_in.txt":  # the page that follows already shows it
            super().add_message(request, level, message_template, *args, **kwargs)

    def set_password(self, user: User, password: str) -> None:
        """Saving the whole row would undo what another request has changed."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def should_send_confirmation_mail(self, request: HttpRequest, email_address: EmailAddress, signup: bool) -> bool:
        return links.may_send(request, email_address.user, email_address.email)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        address = emailconfirmation.email_address
        return absolute_url(links.Link(address.user, address.email).path, request)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return absolute_url(urlsplit(super().get_reset_password_from_key_url(key)).path, self.request)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        message = self.render_mail(template_prefix, email, context | {"site_name": settings.KINDRED_SITE_NAME})
        user_id = context["user"].pk
        with transaction.atomic():
            if lock_ids([user_id], Lock.ADD):
                account_mail.post(user_id, message)
