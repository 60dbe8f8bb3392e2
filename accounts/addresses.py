"""Whose an email address is.

An account signs in with `User.email`, and django-allauth's `EmailAddress` says whether that is confirmed. A new address
waits in `User.pending_email`, since allauth would let any row of its own sign in, reset a password or block a sign-up.
"""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.signals import post_save
from django.dispatch import Signal, receiver
from django.http import HttpRequest

from accounts.locks import Lock, lock_ids
from accounts.models import User

# Sent with `user`, whose address has been replaced by one that is not confirmed.
confirmation_lost = Signal()


class AddressUnavailable(Exception):
    """The address has gone to another account, or this account no longer asks for it."""


def confirmed_address(user_field: str) -> Subquery:
    """For annotating a page of rows, each of which holds a user's key in that field."""
    return Subquery(EmailAddress.objects.filter(user=OuterRef(user_field), verified=True).values("email")[:1])


def is_confirmed(user: User) -> bool:
    return EmailAddress.objects.filter(user=user, email=F("user__email"), verified=True).exists()


def awaits_confirmation(user: User) -> bool:
    return settings.KINDRED_HAS_MAIL and not is_confirmed(user)


def is_claimable(holder: User) -> bool:
    """Whether anyone who reads the mail to this account's address may take the address from it."""
    return not (holder.is_staff or holder.is_superuser) and awaits_confirmation(holder)


def other_holder(address: str, user: User | None = None) -> User | None:
    holder = User.objects.filter(email=address).first()
    return holder if holder != user else None


def confirm(request: HttpRequest, user: User, address: str) -> None:
    """Makes it the user's confirmed address. The caller has seen proof of both the account and the mailbox."""
    try:
        with transaction.atomic():
            _confirm(request, user.pk, address)
    except IntegrityError:
        raise AddressUnavailable from None
    user.refresh_from_db(fields=["email", "pending_email"])


@transaction.atomic
def claim(request: HttpRequest, address: str, password_hash: str) -> User:
    """A new account for someone who has proved that the mailbox is theirs."""
    user = User.objects.create(pending_email=address, password=password_hash)
    confirm(request, user, address)
    return user


def _confirm(request: HttpRequest, user_id: int, address: str) -> None:
    involved = User.objects.filter(Q(pk=user_id) | Q(email=address))
    # PostgreSQL takes the strongest lock anyway to change a unique column.
    locked = involved.in_bulk(lock_ids(list(involved.values_list("pk", flat=True)), Lock.ERASE))
    user = locked.pop(user_id, None)
    if user is None or address not in (user.email, user.pending_email):
        raise AddressUnavailable
    for holder in locked.values():
        _displace(holder)
    if address != user.email:
        tell_former_address(user, address)
        user.email, user.pending_email = address, None
        EmailAddress.objects.filter(user=user).delete()
    row, _created = EmailAddress.objects.get_or_create(user=user, email=address)
    if not row.verified and not get_adapter().confirm_email(request, row):
        raise AddressUnavailable
    user.save(update_fields=["email", "pending_email"])


def _displace(holder: User) -> None:
    """Its data stays, so that staff can give it another address. Losing its password ends its sessions."""
    if not is_claimable(holder):
        raise AddressUnavailable
    holder.email = holder.pending_email = None
    holder.set_unusable_password()
    holder.save(update_fields=["email", "pending_email", "password"])


def tell_former_address(user: User, new_address: str | None) -> None:
    """Call it before the change. An unconfirmed address may be a stranger's, and is not told the new one."""
    if user.email and settings.KINDRED_HAS_MAIL:
        context = {"user": user, "to_email": new_address if is_confirmed(user) else None}
        get_adapter().send_mail("account/email/email_changed", user.email, context)


@receiver(post_save, sender=User)
def _forget_former_address(instance: User, created: bool, update_fields: frozenset[str] | None, **signal: Any) -> None:
    if created or (update_fields is not None and "email" not in update_fields):
        return
    deleted, _by_model = EmailAddress.objects.filter(user=instance).exclude(email=instance.email or "").delete()
    if deleted and not is_confirmed(instance):
        confirmation_lost.send(User, user=instance)
