"""A résumé as a shortcut to a profile. It is read once and not kept."""

from typing import Any

from allauth.core import ratelimit
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.forms import MultilineField
from core.records.batch import InvalidRecords
from core.records.forms import checked_value
from core.work import Level
from jobs import levels
from portal.skills.editor import try_adding
from portal.skills.profile import Profile, profile_of
from recommender.serving.resumes import read_text
from skills import vocabulary
from skills.models import UserSkill
from skills.preferences import MAX_TITLES
from skills.resumes.files import MAX_MEGABYTES, UnreadableResume, pasted_text, read_resume
from skills.resumes.limits import MAX_CHARACTERS
from skills.resumes.parsing import Resume
from skills.resumes.sections import COLUMN_BREAK

MAX_FOUND = 100


class ResumeForm(forms.Form):
    file = forms.FileField(
        label=_("Upload a file"),
        required=False,
        allow_empty_file=True,
        help_text=format_lazy(_("PDF, DOCX or text, up to {size} MB."), size=MAX_MEGABYTES),
        widget=forms.FileInput({"accept": ".pdf,.docx,.txt"}),
    )
    text = MultilineField(
        label=_("Or paste its text"), required=False, max_length=MAX_CHARACTERS, widget=forms.Textarea({"rows": 8})
    )

    def clean_file(self) -> str:
        file = self.cleaned_data["file"]
        try:
            return read_resume(file) if file else ""
        except UnreadableResume as error:
            raise forms.ValidationError(str(error)) from None

    def clean_text(self) -> str:
        return str(checked_value(pasted_text, self.cleaned_data["text"]))

    def clean(self) -> dict[str, Any]:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(_("Choose a file, or paste some text."))
        return self.cleaned_data


class ConfirmationForm(forms.Form):
    level = forms.ChoiceField(label=_("Level"), required=False, choices=[("", _("Any level")), *Level.choices])


@never_cache
def resume(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "portal/skills/resume.html", {"form": ResumeForm()})
    if error := ratelimit.consume_or_429(request, action="resume"):
        return error
    form = ResumeForm(request.POST, request.FILES)
    if form.is_valid():
        vocab = vocabulary.current()
        parsed = read_text(COLUMN_BREAK.join(form.cleaned_data.values()), vocab)
        if parsed.skills or parsed.titles:
            return render(request, "portal/skills/confirm.html", _offers(parsed, vocab, profile_of(request)))
        form.add_error(None, _("No skill that this site knows was found in it. You can still pick or type your own."))
    return render(request, "portal/skills/resume.html", {"form": form})


def _offers(parsed: Resume, vocab: vocabulary.Vocabulary, profile: Profile) -> dict[str, Any]:
    """What the person has already said that they want comes before what they have done."""
    commonest = sorted(parsed.skills, key=lambda pk: -parsed.skills[pk])[:MAX_FOUND]
    stated, level = profile.preferences(), _level_of(parsed)
    return {
        "found": [vocab.entries[pk] for pk in commonest],
        "titles": parsed.titles,
        "ticked": [] if stated.titles else parsed.titles[:1],
        "years": parsed.years,
        "form": ConfirmationForm(initial={"level": stated.level or level}) if level else None,
    }


def _level_of(parsed: Resume) -> str:
    title = parsed.titles[0] if parsed.titles else ""
    if level := levels.level_of_title(title):
        return level
    if levels.usual_level(title) == Level.ENTRY:  # Such jobs are entry level after any number of years.
        return Level.ENTRY
    return "" if parsed.years is None else levels.level_of_years(parsed.years)


@require_POST
def confirm(request: HttpRequest) -> HttpResponse:
    vocab, profile = vocabulary.current(), profile_of(request)
    if names := [entry.name for name in request.POST.getlist("skill") if (entry := vocab.find(name))]:
        try_adding(request, profile, names, UserSkill.Source.RESUME)
    chosen: dict[str, Any] = {"level": request.POST["level"]} if "level" in request.POST else {}
    if titles := request.POST.getlist("title"):
        chosen["titles"] = [*profile.preferences().titles, *titles]
    try:
        if chosen:
            profile.prefer(chosen)
    except InvalidRecords:
        error = _("Your preferences were not changed. A profile holds one level and up to %d job titles.")
        messages.error(request, error % MAX_TITLES)
    return redirect("onboarding")
