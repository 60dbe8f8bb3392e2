"""The home page: a user's own jobs, or an invitation to a visitor."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from accounts.models import User
from jobs.models import Event, Job
from portal.jobs.matches import list_context
from portal.skills.editor import editor_context, skills_lacking
from portal.skills.profile import UserProfile, profile_of
from recommender.serving.jobs import doors

VISITOR_JOBS = 6
RECENT = 6
_TOLD = (Event.Kind.VIEW, Event.Kind.SAVE, Event.Kind.APPLY, Event.Kind.HIRE, Event.Kind.SEARCH)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if "jobs" not in settings.KINDRED_FEATURES:
        return render(request, "portal/home_projects.html")
    profile = profile_of(request)
    if isinstance(profile, UserProfile):
        return render(request, "portal/home.html", _own_home(request, profile))
    context = editor_context(profile) | list_context(request, profile.seeker(), limit=VISITOR_JOBS)
    response = render(request, "portal/welcome.html", context)
    # A stored copy would lack the skills that were tapped on it.
    add_never_cache_headers(response)
    return response


def _own_home(request: HttpRequest, profile: UserProfile) -> dict[str, Any]:
    context = {"held": profile.skills(), "lacking": skills_lacking(profile), "activity": _activity(profile.user)}
    if context["lacking"]:
        return context
    seeker = profile.seeker()
    return context | list_context(request, seeker) | {"doors": doors(seeker)}


def _activity(user: User) -> list[Event]:
    """The latest thing that the user did about each of their last few jobs and searches."""
    events = user.events.filter(kind__in=_TOLD).exclude(job__status=Job.Status.DELETED).order_by("-at", "-pk")
    latest: dict[int | str, Event] = {}
    for event in events.select_related("job").defer("job__description")[: RECENT * 4]:
        latest.setdefault(event.job_id or event.query, event)
    return list(latest.values())[:RECENT]
