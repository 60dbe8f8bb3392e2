"""The form for a person's preferences. Every field is optional."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.forms import VersionedForm
from core.records import fields
from core.work import Level, Workplace
from jobs.filters import DEFAULT_RADIUS_KM
from jobs.models import Job
from portal.jobs.facets import choices, facets, usual_period
from portal.skills.typed import split_places, split_typed
from skills.preferences import FIELDS, MAX_TITLES, StatedPreferences

OFFERED_PLACES = OFFERED_TYPES = 10
RADII_KM = 0, 5, 10, 25, 50, 100


def _checkboxes(label: Any, options: Iterable[tuple[str, Any]] = ()) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, choices=options, required=False, widget=forms.CheckboxSelectMultiple)


def _text(label: Any, **attrs: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", **attrs})
    return forms.CharField(label=label, required=False, max_length=fields.MAX_NAME, widget=widget)


class PreferencesForm(VersionedForm, forms.Form):
    titles = _checkboxes(_("Which jobs?"))
    other_title = _text(_("Another job title"))
    level = forms.ChoiceField(label=_("Level"), choices=[("", _("Any")), *Level.choices], required=False)
    salary_min = forms.FloatField(required=False, min_value=0, max_value=1e12)
    salary_period = forms.ChoiceField(label=_("Pay period"), choices=Job.Period.choices, required=False)
    location = _checkboxes(_("Where?"))
    elsewhere = _text(_("Somewhere else"), list="places")
    radius_km = forms.TypedChoiceField(label=_("Within"), required=False, coerce=float, empty_value=None)
    employment_type = _checkboxes(_("What kind of work?"))
    workplace = _checkboxes(_("Which workplace?"), Workplace.choices)
    hidden_companies = _checkboxes(_("Hidden employers (untick one to see its jobs again)"))

    def __init__(self, stored: StatedPreferences, data: Any = None, suggested_titles: Sequence[str] = ()) -> None:
        radius = DEFAULT_RADIUS_KM if stored.radius_km is None else stored.radius_km
        shown = {
            "radius_km": f"{radius:g}",
            "salary_min": f"{stored.salary_min:.12g}" if stored.salary_min else "",
            "salary_period": stored.salary_period,
        }
        super().__init__(data, initial=stored.as_record() | shown)
        self._stored = stored
        offered = {
            "titles": [*stored.titles, *suggested_titles],
            "location": facets().places[:OFFERED_PLACES],
            "employment_type": facets().types[:OFFERED_TYPES],
            "hidden_companies": [],
        }
        for name, names in offered.items():
            self._offer(name, choices(names, self.initial[name], data.getlist(name) if data else []))
        self._offer("radius_km", [(f"{km:g}", _("%g km") % km) for km in sorted({*RADII_KM, radius})])
        first = stored.salary_period or usual_period()  # a browser picks the first
        self._offer("salary_period", sorted(Job.Period.choices, key=lambda choice: choice[0] != first))
        self.fields["salary_min"].label = _("Lowest pay (%s)") % settings.KINDRED_CURRENCY
        if not self.fields["titles"].choices:  # type: ignore[attr-defined]
            self.fields["other_title"].label = _("Which job do you want?")

    def _offer(self, name: str, options: Sequence[tuple[str, Any]]) -> None:
        self.fields[name].choices = options  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        chosen = {name: given.get(name) for name in FIELDS}
        chosen["titles"] = [*given.get("titles", []), *split_typed(given.get("other_title", ""))]
        chosen["location"] = [*given.get("location", []), *split_places(given.get("elsewhere", ""))]
        if not chosen["salary_min"]:
            chosen["salary_min"], chosen["salary_period"] = None, ""
        if chosen["radius_km"] == DEFAULT_RADIUS_KM and self._stored.radius_km is None:
            chosen["radius_km"] = None
        lists = {name: list(filter(None, value)) for name, value in chosen.items() if isinstance(value, list)}
        try:
            return chosen | {name: FIELDS[name].rule(values) for name, values in lists.items()}
        except fields.Invalid:
            message = _("That is more than a profile can hold, such as over %d job titles. Choose fewer.")
            raise forms.ValidationError(message % MAX_TITLES) from None
