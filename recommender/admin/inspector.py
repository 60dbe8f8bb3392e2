"""The inspector: one user's list from every model, and why a job is not on it."""

from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import ordinal
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from accounts.models import User
from core.work import Level, Workplace
from jobs.filters import JobFilters
from jobs.models import Event, Job
from jobs.places.fields import MAX_RADIUS_KM
from jobs.rows import job_summaries
from recommender.builds.kinds import enabled_recommenders
from recommender.engine.jobs.build import MODELS
from recommender.engine.jobs.data import ExclusionReason
from recommender.engine.jobs.pipeline import Placement
from recommender.serving.job_reasons import preferences_in_words, what_misses
from recommender.serving.jobs import JobService
from recommender.serving.users import Requester
from skills.profiles import skills_of

LATEST_EVENTS = 8
RECENT_USERS = 8
_ABSENCES = {
    ExclusionReason.UNKNOWN: _("Never a candidate: it came after the build, and waits for the next one."),
    ExclusionReason.CLOSED: _("Closed."),
    ExclusionReason.EXCLUDED: _("The user applied for it."),
    ExclusionReason.HIDDEN_COMPANY: _("The user has hidden its employer."),
    ExclusionReason.FILTERED: _("Filtered out."),
    ExclusionReason.REPOST: _(
        "The same advert was posted twice, and the other has its place or was applied for or dismissed."
    ),
    ExclusionReason.NEAR_COPY: _("A near-copy: a job with much the same description has its place, or was dismissed."),
    ExclusionReason.NOT_A_CANDIDATE: _("Never a candidate: this model found nothing that leads to it."),
}


def may_inspect(request: HttpRequest) -> bool:
    return request.user.has_perms(["accounts.view_user", "jobs.view_event"])


def _text(label: Any, *, required: bool = False) -> forms.CharField:
    return forms.CharField(label=label, required=required, max_length=254, widget=UnfoldAdminTextInputWidget)


def _choice(label: Any, choices: Iterable[tuple[str, Any]]) -> forms.ChoiceField:
    options = [("", _("Any")), *choices]
    return forms.ChoiceField(label=label, required=False, choices=options, widget=UnfoldAdminSelectWidget)


class InspectorForm(forms.Form):
    user = _text(_("User's id or email address"), required=True)
    job = _text(_("A job's id, to ask about"))
    location = _text(_("Filter: location"))
    near = _text(_("Filter: near this place"))
    radius_km = forms.FloatField(
        label=_("Filter: within (km)"),
        required=False,
        min_value=0,
        max_value=MAX_RADIUS_KM,
        widget=UnfoldAdminIntegerFieldWidget,
    )
    level = _choice(_("Filter: level"), Level.choices)
    workplace = _choice(_("Filter: workplace"), Workplace.choices)
    company = _text(_("Filter: company"))
    category = _text(_("Filter: category"))
    employment_type = _text(_("Filter: employment type"))
    salary_min = forms.FloatField(
        label=_("Filter: least salary"), required=False, min_value=0, widget=UnfoldAdminIntegerFieldWidget
    )

    def clean_user(self) -> User:
        if user := User.objects.known_as(self.cleaned_data["user"]).first():
            return user
        raise ValidationError(_("There is no such user."))

    def clean_job(self) -> Job | None:
        job = Job.objects.filter(ref=self.cleaned_data["job"]).first()
        if self.cleaned_data["job"] and job is None:
            raise ValidationError(_("There is no such job."))
        return job


def inspect(request: HttpRequest) -> HttpResponse:
    if "jobs" not in enabled_recommenders():
        raise Http404
    if not may_inspect(request):
        raise PermissionDenied
    form = InspectorForm(request.GET or None)
    context = admin.site.each_context(request) | {"title": _("Inspector"), "form": form}
    if form.is_valid():
        values = form.cleaned_data
        context |= _findings(values["user"], values["job"], JobFilters.of(values))
    else:
        active = Event.objects.select_related("user").order_by("-at")[:100]
        context["recent"] = list(dict.fromkeys(event.user for event in active))[:RECENT_USERS]
    return TemplateResponse(request, "admin/builds/inspector.html", context)


def _findings(user: User, job: Job | None, filters: JobFilters) -> dict[str, Any]:
    skills = skills_of(user.pk)
    requester = Requester.of(user, skills)
    columns = []
    for model in MODELS:
        service = JobService(requester, model, filters=filters)
        verdict = _verdict(job, service) if job else ""
        results = [(result, what_misses(result.job, result.misses)) for result in service.page().results]
        columns.append({"model": model, "results": results, "verdict": verdict})
    return {
        "person": user,
        "job": job,
        "served": JobService(requester).model,
        "skills": skills.values(),
        "wants": preferences_in_words(requester.preferences),
        "events": user.events.select_related("job").order_by("-at")[:LATEST_EVENTS],
        "columns": columns,
    }


def _verdict(job: Job, service: JobService) -> str:
    if job.is_scheduled:
        return str(_("Not posted yet."))
    if not job.is_open:
        has_expired = job.status == Job.Status.OPEN
        return str(_("Expired.") if has_expired else _ABSENCES[ExclusionReason.CLOSED])
    placement = service.placement_of(job.pk)
    if not isinstance(placement, ExclusionReason):
        return " ".join(map(str, _placed_because(job, placement, service)))
    if placement == ExclusionReason.EXCLUDED and job.pk not in service.user.state.applied:
        return str(_("The user dismissed it."))
    return str(_ABSENCES[placement])


def _placed_because(job: Job, placement: Placement, service: JobService) -> Iterator[object]:
    rank, item = placement
    yield _("Ranked %s.") % ordinal(rank)
    if misses := what_misses(job_summaries([job.pk])[job.pk], item.misses):
        yield _("It follows the jobs that fit, and the user is told: %s.") % "; ".join(misses)
    elif service.has_preferences:
        is_unrelated = _("It meets every preference, but is outside their line of work, so relevant jobs lead.")
        yield _("It meets every preference.") if item.is_relevant else is_unrelated
    if item.is_deferred:
        yield _("It was moved down for variety, since its company has other jobs just above it.")
    if job.pk in service.user.events.jobs and job.pk not in service.user.state.dismissed:
        yield _("They have opened it, so the jobs that they have not come first.")
