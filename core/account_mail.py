"""The outbox of mail about accounts: links to confirm an address or reset a password, and notices."""

from uuid import uuid4

from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.utils import timezone

from core import outbox
from core.models import AccountMail


def post(user_id: int, message: EmailMessage) -> None:
    [recipient] = message.to
    content = {"recipient": recipient, "subject": message.subject, "body": message.body}
    AccountMail.objects.create(user_id=user_id, key=uuid4(), due_at=timezone.now(), **content)
    outbox.wake_sender()


def _compose(mail: AccountMail) -> EmailMessage:
    return EmailMessage(mail.subject, mail.body, to=[mail.recipient], headers=outbox.message_id(mail.key))


outbox.REGISTRY.append(outbox.Outbox(AccountMail, _compose, on_sent=QuerySet.delete, on_failed=QuerySet.delete))
