"""The filters of the search page and of a person's matches, as an address gives them."""

import time
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.records import fields
from core.records.forms import checked_value
from core.work import Level, Workplace
from jobs.filters import salary_period, seconds
from jobs.models import MAX_LINE, Job
from jobs.places import fields as place_fields
from portal.skills.typed import is_named_by_a_job, split_places, split_typed
from recommender.engine.jobs.data import DAY

MAX_VALUES = 50  # of one filter
MAX_PLACE_PARTS = 40  # between commas: each may have to be looked for among the jobs
MAX_DAYS = 3_650
Chosen = dict[str, Any]  # the filters that are set, by parameter


class RuleField(forms.Field):
    """An optional value, checked by one of the rules that the API uses."""

    def __init__(self, label: Any, rule: fields.Rule) -> None:
        super().__init__(label=label, required=False)
        self.rule = rule

    def to_python(self, value: Any) -> Any:
        return checked_value(self.rule, value) if value and value.strip() else None


class _RepeatedField(RuleField):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        given = list(filter(str.strip, value or ()))
        if len(given) > MAX_VALUES:
            raise forms.ValidationError(_("Choose %d at most.") % MAX_VALUES)
        return list(dict.fromkeys(checked_value(self.rule, text) for text in given))


def _moment_as_written(text: str) -> str:
    fields.moment(text)
    return text.strip()


class FilterForm(forms.Form):
    """Names are not limited to those on offer: an old link may name a category that has no open job today."""

    near = _RepeatedField(_("Place"), place_fields.place)
    radius_km = RuleField(_("Distance"), place_fields.radius)
    posted_within = forms.IntegerField(label=_("Posted"), required=False, min_value=1, max_value=MAX_DAYS)
    posted_after = RuleField(_("Posted"), _moment_as_written)
    salary_min = RuleField(_("Pay from"), fields.amount)
    salary_period = RuleField(_("Pay period"), fields.choice(Job.Period.values))
    employment_type = _RepeatedField(_("Kind of work"), fields.line(fields.MAX_NAME))
    workplace = _RepeatedField(_("Workplace"), fields.choice(Workplace.values))
    level = _RepeatedField(_("Level"), fields.choice(Level.values))
    category = _RepeatedField(_("Category"), fields.line(fields.MAX_NAME))
    location = _RepeatedField(_("Location"), fields.line(MAX_LINE))
    company = _RepeatedField(_("Company"), fields.line(MAX_LINE))

    def clean_near(self) -> list[str]:
        texts = [part.strip() for text in self._places("near") for part in text.split(";")]
        return list(dict.fromkeys(place for text in texts for place in split_places(text)))

    def clean_location(self) -> list[str]:
        """A list of places stays whole if a job writes its location that way."""
        places = []
        for text in self._places("location"):
            is_whole = len(split_typed(text)) < 2 or is_named_by_a_job(text)
            places += [text] if is_whole else split_places(text)
        return list(dict.fromkeys(places))

    def _places(self, name: str) -> list[str]:
        texts: list[str] = self.cleaned_data[name]
        if sum(len(split_typed(text)) for text in texts) > MAX_PLACE_PARTS:
            raise forms.ValidationError(_("That is too many places."))
        return texts

    def chosen(self) -> Chosen:
        """The filters that are set and valid. Call `is_valid` first."""
        values = {name: self.cleaned_data.get(name) for name in FilterForm.base_fields}
        chosen = {name: value for name, value in values.items() if value or (name, value) == ("radius_km", 0)}
        return without_strays(chosen | {"salary_period": salary_period(chosen)})


def without_strays(chosen: Chosen) -> Chosen:
    """A distance is nothing without a place, nor a period without pay."""
    needs = {"radius_km": "near", "salary_period": "salary_min"}
    given = {name: value for name, value in chosen.items() if value != []}
    return {name: value for name, value in given.items() if needs.get(name, name) in given}


def filter_params(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """As `JobFilters.of` takes them."""
    moments = [0.0]
    if days := chosen.get("posted_within"):
        moments.append((time.time() - days * DAY) // 60 * 60)
    if since := chosen.get("posted_after"):
        moments.append(seconds(fields.moment(since)))
    return {**chosen, "posted_after": max(moments)}
