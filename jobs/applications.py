"""Applications made on the site, and getting each one to a person."""

from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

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
    """Records the application and sends it on its way. Applying again changes nothing."""
    if not record_event(user, Event.Kind.APPLY, job, list_id=list_id):
        return
    application = Event.objects.get(user=user, job=job, kind=Event.Kind.APPLY)
    route = route_of(job)
    due_at = timezone.now() if route == Delivery.Route.MAIL else None
    Delivery.objects.create(application=application, route=route, name=name, note=note, due_at=due_at)
    if due_at:
        outbox.wake_sender()


def _mail(delivery: Delivery) -> EmailMessage:
    application = delivery.application
    user, job = application.user, application.job
    if job is None or route_of(job) != Delivery.Route.MAIL:
        raise outbox.Undeliverable(_("There is no longer an address or a mail server."))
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
        reply_to=[user.email] if user.email else None,
        headers=outbox.message_id(application.key),
    )


outbox.register(outbox.Outbox(Delivery, _mail, on_failed=lambda row: row.update(route=Delivery.Route.STAFF)))
