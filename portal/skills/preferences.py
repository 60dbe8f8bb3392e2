"""Onboarding's last step: the jobs that a person wants."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from accounts.models import User
from core.drafts import keeps_draft, take_draft
from jobs.levels import level_of_title
from portal.jobs.facets import facets
from portal.skills.editor import skills_lacking
from portal.skills.preferences_form import PreferencesForm
from portal.skills.profile import UserProfile
from portal.skills.typed import is_known
from portal.visitors import signed_in
from recommender.serving.jobs import JobService


@never_cache
@signed_in
@keeps_draft
def preferences(request: HttpRequest, user: User) -> HttpResponse:
    profile = UserProfile(user)
    if lacking := skills_lacking(profile):
        message = ngettext("Add %d more skill to go on.", "Add %d more skills to go on.", lacking)
        messages.warning(request, message % lacking)
        return redirect("onboarding")
    stored = profile.preferences()
    sent = request.POST if request.method == "POST" else take_draft(request, request.path)
    if "skip" not in request.POST:
        form = PreferencesForm(stored, sent)
        if request.method != "POST" or not form.is_valid():
            return _show(request, profile, form)
        profile.prefer(form.cleaned_data)
        for place in form.cleaned_data["location"]:
            if place not in stored.location and not is_known(place):
                warning = _("“%(place)s” is no place that we know, and no open job names it. Check its spelling.")
                messages.warning(request, warning % {"place": place})
    User.objects.filter(pk=user.pk, onboarded_at=None).update(onboarded_at=timezone.now())
    return redirect("home")


def _show(request: HttpRequest, profile: UserProfile, form: PreferencesForm) -> HttpResponse:
    service, stored = JobService(profile.requester()), profile.preferences()
    version, level = form.version_input(), ""
    if not form.is_bound:
        suggested = service.suggested_preferences()
        if not (profile.user.onboarded_at or stored.level):
            named = set(map(level_of_title, stored.titles))
            level = suggested.level if not named else named.pop() if len(named) == 1 else ""
        form = PreferencesForm(stored._replace(level=level or stored.level), suggested_titles=suggested.titles)
    context = {
        "form": form,
        "version": version,
        "level_is_suggested": bool(level),
        "facets": facets(),
        "matching": service.matching_count(),
    }
    return render(request, "portal/skills/wishes.html", context)
