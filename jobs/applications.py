"""Applications made on the site, and getting each one to a person."""

from typing import Any
from uuid import UUID

from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from celery.signals import worker_ready
from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.addresses import confirmation_lost, is_confirmed
from accounts.locks import lock_user
from accounts.models import User
from core import outbox
from core.links import absolute_url
from jobs.events import record_event
from jobs.models import Delivery, Event, Job
from skills.profiles import skills_of


def route_of(job: Job) -> Delivery.Route:
    if job.apply_email and settings.KINDRED_HAS_MAIL:
        return Delivery.Route.MAIL
    return Delivery.Route.LINK if job.url else Delivery.Route.STAFF


@transaction.atomic
def apply(*, user: User, job: Job, name: str = "", note: str = "", list_id: UUID | str | None = None) -> None:
    """Records the application and sends it on its way. Applying again changes nothing.

    A mail is not due until the applicant's address is confirmed.
    """
    lock_user(user)  # so that a confirmation cannot pass by an application that is about to wait for it
    if not record_event(user, Event.Kind.APPLY, job, list_id=list_id):
        return
    application = Event.objects.get(user=user, job=job, kind=Event.Kind.APPLY)
    route = route_of(job)
    due_at = timezone.now() if route == Delivery.Route.MAIL and is_confirmed(user) else None
    Delivery.objects.create(application=application, route=route, name=name, note=note, due_at=due_at)
    if due_at:
        outbox.wake_sender()


def awaiting_confirmation() -> QuerySet[Delivery]:
    return _unsent().filter(due_at=None)


def _unsent() -> QuerySet[Delivery]:
    return Delivery.objects.filter(route=Delivery.Route.MAIL, sent_at=None)


@receiver(email_confirmed)
def _release(email_address: EmailAddress, **signal: Any) -> None:
    if awaiting_confirmation().filter(application__user=email_address.user_id).update(due_at=timezone.now()):
        outbox.wake_sender()


@receiver(confirmation_lost)
def _withhold(user: User, **signal: Any) -> None:
    _unsent().filter(application__user=user).update(due_at=None)


@worker_ready.connect
def hand_over_without_mail(**signal: Any) -> None:
    """On a site that has given up its mail server, no link will ever come."""
    if not settings.KINDRED_HAS_MAIL:
        awaiting_confirmation().update(route=Delivery.Route.STAFF, error=_("There is no longer a mail server."))


def _mail(delivery: Delivery) -> EmailMessage:
    application = delivery.application
    user, job = application.user, application.job
    if job is None or route_of(job) != Delivery.Route.MAIL:
        raise outbox.Undeliverable(_("There is no longer an address or a mail server."))
    if not user.email:
        raise outbox.Undeliverable(_("The applicant no longer has an address."))
    context = {
        "delivery": delivery,
        "job": job,
        "email": user.email,
        "skills": list(skills_of(user.pk, hidden_too=False).values()),
        "site_name": settings.KINDRED_SITE_NAME,
        "address": absolute_url(job.get_absolute_url()),
    }
    return EmailMessage(
        subject=_("Application for %(title)s") % {"title": job.title},
        body=render_to_string("jobs/application.txt", context),
        to=[job.apply_email],
        reply_to=[user.email],
        headers=outbox.message_id(application.key),
    )


outbox.REGISTRY.append(outbox.Outbox(Delivery, _mail, on_failed=lambda row: row.update(route=Delivery.Route.STAFF)))
