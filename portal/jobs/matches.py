"""The jobs for whoever is asking, a page at a time."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from core.idempotency import digest
from portal.interest import is_a_person
from portal.jobs.cards import recommended
from portal.skills.editor import skills_lacking
from portal.skills.profile import profile_of
from recommender.serving.cursors import BadCursor, pack_cursor, unpack_cursor
from recommender.serving.jobs import jobs_for
from recommender.serving.users import Requester

PAGE_SIZE = 10


def list_context(
    request: HttpRequest, requester: Requester, *, limit: int = PAGE_SIZE, after: str = ""
) -> dict[str, Any]:
    shown = unpack_cursor(after)[0] if after else ()
    job_list = jobs_for(requester, limit=limit, log=is_a_person(request), shown=shown)
    return {
        "cards": recommended(job_list),
        "profile_digest": _profile_digest(request, requester),
        "after": pack_cursor(job_list.shown) if job_list.more else "",
    }


def _profile_digest(request: HttpRequest, requester: Requester) -> str:
    """Back puts a list back as it was left, unless this has changed."""
    choices = [requester.personalise, requester.locations, requester.employment_types]
    skills = requester.skill_ids or requester.given_skills
    return digest(request, sorted(skills), choices)


@require_safe
def matches(request: HttpRequest) -> HttpResponse:
    profile = profile_of(request)
    if skills_lacking(profile):
        return redirect("onboarding")
    try:
        context = list_context(request, profile.requester(), after=request.GET.get("after", ""))
    except BadCursor:
        return redirect("matches")
    return render(request, "portal/jobs/matches.html", context | {"held": profile.skills()})
