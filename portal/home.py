"""The home page: a user's own jobs, or an invitation to a visitor."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from portal.interest import is_a_person
from portal.jobs.activity import recent_activity
from portal.jobs.matches import list_context
from portal.skills.editor import editor_context, skills_lacking
from portal.skills.profile import UserProfile, profile_of
from recommender.serving.job_reasons import preferences_in_words
from recommender.serving.jobs import JobService

VISITOR_JOBS = 6


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if "jobs" not in settings.KINDRED_FEATURES:
        return render(request, "portal/home_projects.html")
    profile = profile_of(request)
    if isinstance(profile, UserProfile):
        return render(request, "portal/home.html", _own_home(request, profile))
    service = JobService(profile.requester(), log=is_a_person(request))
    context = editor_context(profile) | list_context(request, service, VISITOR_JOBS)
    response = render(request, "portal/welcome.html", context)
    # A stored copy would lack the skills that were tapped on it.
    add_never_cache_headers(response)
    return response


def _own_home(request: HttpRequest, profile: UserProfile) -> dict[str, Any]:
    context = {"held": profile.skills(), "lacking": skills_lacking(profile), "activity": recent_activity(profile.user)}
    if context["lacking"]:
        return context
    service = JobService(profile.requester(), log=is_a_person(request))
    about = {"doors": service.skill_gaps(), "wants": preferences_in_words(profile.preferences())}
    return context | list_context(request, service) | about
