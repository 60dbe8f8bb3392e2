"""A résumé as a shortcut to a profile. It is read once and not kept."""

from typing import Any

from allauth.core import ratelimit
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.forms import MultilineField
from core.records.forms import checked_value
from portal.skills.editor import try_adding
from portal.skills.profile import profile_of
from skills import vocabulary
from skills.models import UserSkill
from skills.resumes.files import MAX_MEGABYTES, UnreadableResume, pasted_text, read_resume
from skills.resumes.limits import MAX_CHARACTERS
from skills.resumes.parsing import parse_resume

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


@never_cache
def resume(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "portal/skills/resume.html", {"form": ResumeForm()})
    if error := ratelimit.consume_or_429(request, action="resume"):
        return error
    form = ResumeForm(request.POST, request.FILES)
    if form.is_valid():
        vocab = vocabulary.current()
        counts = parse_resume("\n".join(form.cleaned_data.values()), vocab).skills
        if found := sorted(counts, key=lambda pk: -counts[pk])[:MAX_FOUND]:
            return render(request, "portal/skills/confirm.html", {"found": [vocab.entries[pk] for pk in found]})
        form.add_error(None, _("No skill that this site knows was found in it. You can still pick or type your own."))
    return render(request, "portal/skills/resume.html", {"form": form})


@require_POST
def confirm(request: HttpRequest) -> HttpResponse:
    vocab = vocabulary.current()
    if names := [entry.name for name in request.POST.getlist("skill") if (entry := vocab.find(name))]:
        try_adding(request, profile_of(request), names, UserSkill.Source.RESUME)
    return redirect("onboarding")
