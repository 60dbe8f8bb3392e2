"""Onboarding's last step: where and how a person wants to work."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from accounts.models import User
from core.drafts import keeps_draft, take_draft
from core.forms import VersionedForm
from core.records import fields
from core.records.batch import write
from portal.jobs.facets import choices, facets
from portal.skills.editor import skills_lacking
from portal.skills.profile import UserProfile
from portal.visitors import signed_in
from recommender.serving.jobs import JobService
from skills.profiles import PROFILES

OFFERED = 10


class PreferencesForm(VersionedForm, forms.Form):
    elsewhere = forms.CharField(
        label=_("Somewhere else"),
        required=False,
        max_length=fields.MAX_NAME,
        widget=forms.TextInput({"list": "places", "autocomplete": "off"}),
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={"location": user.locations, "employment_type": user.employment_types})
        for name, label, common in (
            ("location", _("Where?"), facets().places),
            ("employment_type", _("What kind of work?"), facets().types),
        ):
            offered = choices(common[:OFFERED], self.initial[name], data.getlist(name) if data else [])
            self.fields[name] = forms.MultipleChoiceField(
                label=label, choices=offered, required=False, widget=forms.CheckboxSelectMultiple
            )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        chosen = {
            "location": [*given.get("location", []), given.get("elsewhere")],
            "employment_type": given.get("employment_type", []),
        }
        try:
            return {name: PROFILES.fields[name].rule(values) for name, values in chosen.items()}
        except fields.Invalid:
            raise forms.ValidationError(_("That is more than a profile can hold. Choose fewer.")) from None


@never_cache
@signed_in
@keeps_draft
def preferences(request: HttpRequest, user: User) -> HttpResponse:
    profile = UserProfile(user)
    if lacking := skills_lacking(profile):
        message = ngettext("Add %d more skill to go on.", "Add %d more skills to go on.", lacking)
        messages.warning(request, message % lacking)
        return redirect("onboarding")
    form = PreferencesForm(user, request.POST if request.method == "POST" else take_draft(request, request.path))
    if "skip" not in request.POST:
        if request.method != "POST" or not form.is_valid():
            context = {"form": form, "facets": facets(), "matching": JobService(profile.requester()).matching_count()}
            return render(request, "portal/skills/wishes.html", context)
        write(PROFILES, [{"id": user.ref, **form.cleaned_data}])
    User.objects.filter(pk=user.pk, onboarded_at=None).update(onboarded_at=timezone.now())
    return redirect("home")
