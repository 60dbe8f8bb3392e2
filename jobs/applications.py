"""Applications made on the site, and getting each one to a person.

A delivery's `due_at` says that a mail is owed. The queue only hurries it along, so none is lost with the queue.
"""

import logging
import smtplib
from datetime import timedelta
from email.utils import parseaddr
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.records.owed import nudge
from jobs.events import record_event
from jobs.models import MAX_LINE, Delivery, Event, Job
from skills.profiles import skills_of

logger = logging.getLogger(__name__)

# The wait doubles after each attempt, so staff get the application after about a day and a half.
FIRST_WAIT = timedelta(minutes=2)
MOST_ATTEMPTS = 11
MAILS_PER_SWEEP = 500


def route_of(job: Job) -> Delivery.Route:
    if job.apply_email and settings.KINDRED_HAS_MAIL:
        return Delivery.Route.MAIL
    return Delivery.Route.LINK if job.url else Delivery.Route.STAFF


@transaction.atomic
def apply(*, user: User, job: Job, name: str = "", note: str = "", list_id: UUID | str | None = None) -> None:
    """Records the application and sends it on its way. Applying again changes nothing."""
    if not record_event(user, Event.Kind.APPLY, job, list_id=list_id):
        return
    application = Event.objects.get(user=user, job=job, kind=Event.Kind.APPLY)
    route = route_of(job)
    due_at = timezone.now() if route == Delivery.Route.MAIL else None
    Delivery.objects.create(application=application, route=route, name=name, note=note, due_at=due_at)
    if due_at:
        nudge("jobs.tasks.mail_application", application.pk)


def nudge_owed_mail() -> None:
    """For the regular sweep: asks the worker for every mail that is due."""
    owed = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    for pk in owed.values_list("pk", flat=True)[:MAILS_PER_SWEEP]:
        nudge("jobs.tasks.mail_application", pk)


def mail_application(pk: int) -> None:
    """Makes one attempt, if one is due. What cannot be mailed is handed to staff, with the reason."""
    delivery = _claim(pk)
    if delivery is None:
        return
    row = Delivery.objects.filter(pk=pk)
    job = delivery.application.job
    if job is None or route_of(job) != Delivery.Route.MAIL:
        row.update(route=Delivery.Route.STAFF, due_at=None, fault=_("There is no longer an address or a mail server."))
        return
    try:
        _mail(delivery, job).send()
    except (OSError, ValueError) as error:
        logger.warning("An application was not mailed: %s", type(error).__name__)
        row.update(fault=str(error)[:MAX_LINE])
        if delivery.attempts + 1 >= MOST_ATTEMPTS or _is_final(error):
            row.update(route=Delivery.Route.STAFF, due_at=None)
    else:
        row.update(sent_at=timezone.now(), due_at=None, fault="")


def _claim(pk: int) -> Delivery | None:
    """Puts off the next attempt before making this one: two workers cannot both send, and a killed one is retried."""
    now = timezone.now()
    due = Delivery.objects.filter(pk=pk, due_at__lte=now)
    delivery = due.select_related("application__user", "application__job").first()
    if delivery and due.update(attempts=F("attempts") + 1, due_at=now + FIRST_WAIT * 2**delivery.attempts):
        return delivery
    return None


def _is_final(error: Exception) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _reply in error.recipients.values())
    return not isinstance(error, OSError)


def _mail(delivery: Delivery, job: Job) -> EmailMessage:
    application = delivery.application
    user = application.user
    context = {
        "delivery": delivery,
        "job": job,
        "email": user.email,
        "skills": list(skills_of(user.pk, hidden_too=False).values()),
        "site_name": settings.KINDRED_SITE_NAME,
        "address": settings.KINDRED_URL and settings.KINDRED_URL + job.get_absolute_url(),
    }
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return EmailMessage(
        subject=_("Application for %(title)s") % {"title": job.title},
        body=render_to_string("jobs/application.txt", context),
        to=[job.apply_email],
        reply_to=[user.email] if user.email else None,
        # The same on every attempt, so that a mailbox drops the copy that a killed worker may cause.
        headers={"Message-ID": f"<{application.key.hex}@{domain}>"},
    )
