"""The form for a recommender's default model and model settings."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminDecimalFieldWidget, UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from accounts.models import User
from core.forms import VersionedForm
from recommender.builds.kinds import engine_of
from recommender.builds.models import Recommender
from recommender.builds.settings import change_settings, settings_with
from recommender.engine.config import Setting, described


class SettingsForm(VersionedForm, forms.Form):
    default_model = forms.ChoiceField(label=_("Default model"), widget=UnfoldAdminSelectWidget)
    note = forms.CharField(
        label=_("Why, for the history"), required=False, max_length=500, widget=UnfoldAdminTextInputWidget
    )

    def __init__(self, recommender: Recommender, data: Any = None) -> None:
        super().__init__(data)
        self.name, engine = recommender.name, engine_of(recommender.name)
        self.defaults = described(engine.defaults)
        self.fields["default_model"].choices = [(model, model) for model in engine.models]  # type: ignore[attr-defined]
        self.initial = {"default_model": recommender.serving_model}
        for key, setting in described(settings_with(self.name, recommender.overrides)).items():
            self.fields[key] = _field(key, self.defaults[key])
            self.initial[key] = None if setting == self.defaults[key] else setting.value

    def groups(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """Each model's fields, and whether any of them is set or invalid."""
        by_model = groupby(self.defaults, lambda key: key.split(".")[0])
        grouped = [(name, [self[key] for key in keys]) for name, keys in by_model]
        return [(name, fields, any(map(_is_set_or_invalid, fields))) for name, fields in grouped]

    def save(self, by: User) -> None:
        values = self.cleaned_data
        overrides = {key: values[key] for key in self.defaults if values[key] is not None}
        model, note = values["default_model"], values["note"]
        change_settings(self.name, overrides=overrides, default_model=model, by=by, note=note)


def _is_set_or_invalid(field: forms.BoundField) -> bool:
    return bool(field.errors) or field.value() not in (None, "")


def _field(key: str, default: Setting) -> forms.Field:
    kind: Callable[..., forms.Field] = forms.FloatField if isinstance(default.value, float) else forms.IntegerField
    limits = _("From %(low)g to %(high)g.") % {"low": default.low, "high": default.high}
    return kind(
        label=key,
        required=False,
        min_value=default.low,
        max_value=default.high,
        help_text=f"{default.meaning} {limits} {_('A change starts a rebuild.') if default.refit else ''}",
        widget=UnfoldAdminDecimalFieldWidget({"placeholder": f"{default.value:g}"}),
    )
