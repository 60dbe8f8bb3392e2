"""How django-allauth fits this site."""

from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import AUTHENTICATION_METHODS_SESSION_KEY
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import User
from core.links import absolute_url
from portal.skills.profile import adopt_visitor

# The page that follows already shows it.
_UNSAID = ("account/messages/logged_in.txt",)


class Adapter(DefaultAccountAdapter):
    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        # django-allauth notes the address here, where an erasure from another device would not reach it.
        request.session.pop(AUTHENTICATION_METHODS_SESSION_KEY, None)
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
        if message_template not in _UNSAID:
            super().add_message(request, level, message_template, *args, **kwargs)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return absolute_url(urlsplit(super().get_reset_password_from_key_url(key)).path, self.request)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = SimpleNamespace(name=settings.KINDRED_SITE_NAME, domain=urlsplit(absolute_url("", self.request)).netloc)
        super().send_mail(template_prefix, email, context | {"current_site": site})
