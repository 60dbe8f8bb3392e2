"""The jobs for whoever is asking, a page at a time."""

from typing import Any

from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from core.idempotency import digest
from jobs.filters import JobFilters
from portal.interest import is_a_person
from portal.jobs.cards import recommended, with_divider
from portal.jobs.filter_form import FilterForm, filter_params
from portal.jobs.filter_panel import FilterPanel
from portal.skills.editor import skills_lacking
from portal.skills.profile import profile_of
from recommender.serving.cursors import unpack_cursor
from recommender.serving.jobs import JobService


def list_context(request: HttpRequest, service: JobService, limit: int = 10) -> dict[str, Any]:
    page, user = service.page(limit), service.requester
    choices = user.personalise, user.preferences._replace(hidden_companies=())
    # The browser's Back shows a list as it was left, unless this has changed.
    profile_digest = digest(request, sorted(user.skill_ids or user.given_skills), choices)
    cards = with_divider(recommended(page), page.results, service.has_preferences)
    return {"cards": cards, "profile_digest": profile_digest, "after": page.cursor}


@require_safe
def matches(request: HttpRequest) -> HttpResponse:
    profile, cursor = profile_of(request), request.GET.get("after")
    if skills_lacking(profile):
        return redirect("onboarding")
    try:
        shown = unpack_cursor(cursor)[0] if cursor else []
    except BadSignature:
        return redirect("matches")
    form = FilterForm(request.GET)
    is_valid, chosen = form.is_valid(), form.chosen()
    context = {"held": profile.skills(), "panel": FilterPanel(form, chosen, {})}
    if is_valid:
        filters = JobFilters.of(filter_params(chosen))
        service = JobService(profile.requester(), filters=filters, shown=shown, log=is_a_person(request))
        context |= list_context(request, service)
    return render(request, "portal/jobs/matches.html", context)
