"""What a user can do about a job. Doing any of it twice is doing it once."""

from allauth.core import ratelimit
from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from core.drafts import keeps_draft
from core.redirects import return_url
from jobs import applications
from jobs.events import record_event
from jobs.models import Delivery, Event, Job
from portal.accounts.links import remind
from portal.jobs.cards import card_of
from portal.jobs.interest import list_id_of
from portal.jobs.job import ApplicationForm, find_job, show_job, unsent_note
from portal.visitors import is_partial, signed_in
from recommender.serving.users import job_state

MARKS = (Event.Kind.SAVE, Event.Kind.UNSAVE, Event.Kind.DISMISS, Event.Kind.UNDISMISS)


class JobIds(forms.Form):
    job = forms.ModelMultipleChoiceField(Job.objects.defer("description"))


@require_POST
@signed_in
def mark(request: HttpRequest, user: User, kind: Event.Kind, ref: str) -> HttpResponse:
    if too_many := ratelimit.consume_or_429(request, action="mark", user=user):
        return too_many
    job = find_job(request, ref)
    card = card_of(job, job_state(user.pk), list_id_of(request)).seen_by(user)
    reason = request.POST.get("reason", "")
    if reason and reason not in Event.Reason.values:
        raise BadRequest("That is no reason for dismissing a job.")
    if kind in (Event.Kind.SAVE, Event.Kind.UNSAVE):
        marked = card._replace(saved=kind == Event.Kind.SAVE)
    elif kind == Event.Kind.DISMISS:
        marked = card._replace(dismissed=True, dismissed_for=reason or card.dismissed_for)
    else:
        marked = card._replace(dismissed=False, dismissed_for="")
    if marked != card:
        record_event(user, kind, job, reason=reason, list_id=card.list_id)
        if reason == Event.Reason.EMPLOYER:
            user.refresh_from_db(fields=["hidden_companies"])
    here = return_url(request, job.get_absolute_url())
    context = {"card": marked, "here": here}
    if is_partial(request):
        return render(request, "portal/jobs/_actions.html", context)
    if kind == Event.Kind.DISMISS:
        # The job is gone from the list that they return to, so the way to undo goes with them.
        messages.info(request, render_to_string("portal/jobs/_undo.html", context, request))
    return redirect(here)


@require_safe
@never_cache
@signed_in
def marks(request: HttpRequest, user: User) -> HttpResponse:
    """Those jobs' buttons as they should be now, for a page that the person has come back to."""
    form = JobIds(request.GET)
    jobs = form.cleaned_data["job"] if form.is_valid() else []
    state = job_state(user.pk)
    return render(request, "portal/jobs/_marks.html", {"cards": [card_of(job, state) for job in jobs]})


@require_POST
@signed_in
@keeps_draft
def apply(request: HttpRequest, user: User, ref: str) -> HttpResponse:
    job, form = find_job(request, ref), ApplicationForm(request.POST)
    if not job.is_open:
        messages.warning(request, _("This job is not open, so no application was sent."))
    if not form.is_valid() or unsent_note(user, job, form):
        return show_job(request, job, form)
    if not job.is_open:
        return redirect(job)
    if too_many := ratelimit.consume_or_429(request, action="apply", user=user):
        return too_many
    applications.apply(user=user, job=job, list_id=list_id_of(request), **form.cleaned_data)
    if applications.route_of(job) == Delivery.Route.LINK:
        return redirect(job.url)
    remind(request, user)
    return redirect(job)
