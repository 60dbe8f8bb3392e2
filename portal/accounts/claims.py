"""Starting an account with an address that another account holds, and has not confirmed."""

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import addresses
from accounts.models import User
from core.links import absolute_url
from portal.accounts.forms import ClaimForm
from portal.accounts.links import Link


def begin(request: HttpRequest, holder: User, password: str, next_url: str | None) -> None:
    """Nothing changes until the link is opened. The session spares the person from typing their password again."""
    link = Link(holder, str(holder.email))
    request.session["claim"] = {"holder": holder.pk, "password_hash": make_password(password), "next": next_url}
    # Any link to this address will do, so it does not matter who uses up the limit.
    if ratelimit.consume(request, action="email_link", key=link.address):
        context = {"user": holder, "activate_url": absolute_url(link.path, request)}
        get_adapter().send_mail("account/email/address_claim", link.address, context)


def offer(request: HttpRequest, link: Link) -> HttpResponse:
    """The link's page for someone who is not signed in."""
    begun = request.session.get("claim", {})
    if begun.get("holder") == link.user.pk and request.method == "POST":
        return _finish(request, link, begun["password_hash"], begun["next"])
    form = None if begun.get("holder") == link.user.pk else ClaimForm(request, link.address)
    if form and form.is_valid():
        return _finish(request, link, make_password(form.cleaned_data["password"]))
    return render(request, "portal/accounts/claim.html", {"link": link, "form": form})


def _finish(request: HttpRequest, link: Link, password_hash: str, next_url: str | None = None) -> HttpResponse:
    user = addresses.claim(request, link.address, password_hash)
    return perform_login(request, user, redirect_url=next_url, signup=True)
