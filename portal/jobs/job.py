"""A job's page."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from accounts.addresses import awaits_confirmation
from accounts.models import User
from core.drafts import take_draft
from core.forms import MultilineField
from core.links import absolute_url
from core.records import fields
from core.redirects import return_url
from jobs.applications import route_of
from jobs.models import Delivery, Event, Job
from portal.interest import is_a_person
from portal.jobs.cards import recommended, with_skills
from portal.jobs.interest import list_id_of, record_interest
from portal.jobs.posting import job_posting
from portal.skills.profile import profile_of
from recommender.serving.jobs import JobService

SIMILAR_JOBS = 6


class ApplicationForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"), required=False, max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )
    note = MultilineField(
        label=_("A note or a link to your work (optional)"),
        required=False,
        max_length=5_000,
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


def find_job(request: HttpRequest, ref: str) -> Job:
    """The job, open or closed. One that is deleted, or that this person may not see yet, is not found."""
    try:
        job = get_object_or_404(Job.objects.existing(), ref=fields.identifier(ref))
    except fields.Invalid:
        raise Http404 from None
    if not job.is_visible_to(request.user):
        raise Http404
    return job


@require_safe
def job_page(request: HttpRequest, ref: str) -> HttpResponse:
    job = find_job(request, ref)
    if not job.is_scheduled:
        record_interest(request, Event.Kind.VIEW, job)
    draft = take_draft(request, reverse("job-apply", args=[job.ref]))
    return show_job(request, job, ApplicationForm(draft) if draft else None)


def show_job(request: HttpRequest, job: Job, form: ApplicationForm | None = None) -> HttpResponse:
    profile = profile_of(request)
    similar = JobService(profile.requester(), seed_job=job.pk, log=is_a_person(request)).page(SIMILAR_JOBS)
    [card] = with_skills([job.pk], profile, similar.state, list_id_of(request))
    address = absolute_url(job.get_absolute_url(), request)
    context = {
        "job": job,
        "card": card,
        "similar": recommended(similar),
        "route": route_of(job),
        "unconfirmed": lambda: profile.user and awaits_confirmation(profile.user),
        "form": form or ApplicationForm(initial={"name": _last_used_name(profile.user)}),
        "application": _application(profile.user, job) if card.applied else None,
        "unsent_note": form and unsent_note(profile.user, job, form),
        "hired": job.pk in similar.state.hired,
        "address": address,
        "posting": job.is_open and job_posting(job, [*card.matched, *card.missing], address),
    }
    if request.method == "POST":  # no form can return to the address that this one was sent to
        context["here"] = return_url(request, job.get_absolute_url())
    return render(request, "portal/jobs/job.html", context)


def unsent_note(user: User | None, job: Job, form: ApplicationForm) -> str:
    """A note that came too late: the job has closed, or they applied from another tab."""
    note = form.cleaned_data["note"] if form.is_valid() else form.data.get("note", "")
    if application := _application(user, job):
        return "" if note == getattr(application, "delivery", Delivery()).note else str(note)
    return "" if job.is_open else str(note)


def _application(user: User | None, job: Job) -> Event | None:
    return Event.objects.filter(user=user, job=job, kind=Event.Kind.APPLY).select_related("delivery").first()


def _last_used_name(user: User | None) -> str:
    """The name that the user last applied under."""
    if user is None:
        return ""
    named = Delivery.objects.filter(application__user=user).exclude(name="")
    return named.order_by("-pk").values_list("name", flat=True).first() or ""
