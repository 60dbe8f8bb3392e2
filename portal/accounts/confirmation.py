"""Confirming and changing an account's address."""

from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import addresses
from accounts.models import User
from core.redirects import return_url
from jobs.applications import awaiting_confirmation
from portal.accounts import claims, links
from portal.accounts.forms import EmailForm
from portal.visitors import signed_in, user_of


@never_cache
def open_link(request: HttpRequest, key: str) -> HttpResponse:
    """A link confirms only for someone who is signed in to its account, or a mailbox could vouch for a stranger."""
    link, user = links.Link.from_key(key), user_of(request)
    if link is None:
        return _say(request, "expired")
    is_present = link.address == link.user.email
    if is_present and addresses.is_confirmed(link.user):
        return _say(request, "confirmed", link)
    try:
        if user == link.user:
            return _confirm(request, link)
        if user is None and is_present and addresses.is_claimable(link.user):
            return claims.offer(request, link)
    except addresses.AddressUnavailable:
        return _say(request, "taken", link)
    return _say(request, "signed_out", link)


def _confirm(request: HttpRequest, link: links.Link) -> HttpResponse:
    holder = addresses.other_holder(link.address, link.user)
    if holder and not addresses.is_claimable(holder):
        raise addresses.AddressUnavailable
    waiting = awaiting_confirmation().filter(application__user=link.user).count()
    if request.method != "POST":
        return render(request, "portal/accounts/confirm.html", {"link": link, "waiting": waiting, "holder": holder})
    addresses.confirm(request, link.user, link.address)
    return redirect("applied" if waiting and "jobs" in settings.KINDRED_FEATURES else "home")


def _say(request: HttpRequest, state: str, link: links.Link | None = None) -> HttpResponse:
    return render(request, "portal/accounts/link.html", {"state": state, "link": link})


@require_POST
@signed_in
def send_link(request: HttpRequest, user: User) -> HttpResponse:
    if address := links.address_to_confirm(user):
        links.send(request, user, address)
    return redirect(return_url(request, reverse("account")))


@never_cache
@signed_in
def change_email(request: HttpRequest, user: User) -> HttpResponse:
    form = EmailForm(request, user)
    if not form.is_valid():
        return render(request, "portal/accounts/email.html", {"form": form})
    address = form.cleaned_data["email"]
    if not settings.KINDRED_HAS_MAIL:
        return _change_at_once(request, user, address)
    if too_many := ratelimit.consume_or_429(request, action="change_email", user=user):
        return too_many
    User.objects.filter(pk=user.pk).update(pending_email=address)
    links.send(request, user, address)
    return redirect("account")


def _change_at_once(request: HttpRequest, user: User, address: str) -> HttpResponse:
    user.email, user.pending_email = address, None
    try:
        user.save(update_fields=["email", "pending_email"])
    except IntegrityError:
        messages.error(request, _("Another account has this address."))
        return redirect("change-email")
    messages.success(request, _("Your email address has been changed."))
    return redirect("account")


@require_POST
@signed_in
def keep_email(request: HttpRequest, user: User) -> HttpResponse:
    User.objects.filter(pk=user.pk).update(pending_email=None)
    return redirect("account")
