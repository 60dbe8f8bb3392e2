"""The link that proves that someone reads the mail to an address."""

from dataclasses import dataclass
from datetime import timedelta

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac

from accounts.addresses import awaits_confirmation
from accounts.models import User

LIFETIME = timedelta(days=3)
_SALT = "portal.accounts.links"


@dataclass(frozen=True)
class Link:
    """It holds for as long as the account has the address or asks for it, so a second press can be answered."""

    user: User
    address: str

    @property
    def path(self) -> str:
        key = signing.dumps([self.user.pk, _digest(self.address)], salt=_SALT)
        return reverse("account_confirm_email", args=[key])

    @classmethod
    def from_key(cls, key: str) -> "Link | None":
        try:
            user_id, digest = signing.loads(key, salt=_SALT, max_age=LIFETIME)
            user = User.objects.get(pk=user_id)
        except (signing.BadSignature, User.DoesNotExist):
            return None
        addresses = filter(None, (user.email, user.pending_email))
        return next((cls(user, address) for address in addresses if _digest(address) == digest), None)


def _digest(address: str) -> str:
    """A proxy logs the link, so the address itself stays out of it."""
    return salted_hmac(_SALT, address, algorithm="sha256").hexdigest()[:20]


def address_to_confirm(user: User) -> str | None:
    if not settings.KINDRED_HAS_MAIL:
        return None
    return user.pending_email or (user.email if awaits_confirmation(user) else None)


def may_send(request: HttpRequest, user: User, address: str) -> bool:
    """Counts one link towards the limits."""
    key = f"{user.pk} {address}"
    if not settings.KINDRED_HAS_MAIL or not ratelimit.consume(request, action="email_link", key=key):
        return False
    ratelimit.consume(request, action="email_reminder", key=key)
    return True


def send(request: HttpRequest, user: User, address: str) -> None:
    """Mails a link, and says on the next page what became of it."""
    if may_send(request, user, address):
        EmailAddress(user=user, email=address).send_confirmation(request)
        said = "account/messages/email_confirmation_sent.txt"
    else:
        said = "account/messages/email_confirmation_sent_lately.txt"
    get_adapter().add_message(request, messages.INFO, said, {"email": address})


def remind(request: HttpRequest, user: User) -> None:
    """Sends a link to someone who needs one, unless they have had one in the last day."""
    address = awaits_confirmation(user) and address_to_confirm(user)
    if address and ratelimit.consume(request, action="email_reminder", key=f"{user.pk} {address}"):
        send(request, user, address)
