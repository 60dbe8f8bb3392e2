"""The forms for an experiment's arms."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from unfold.forms import PaginationInlineFormSet
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget

from core.forms import VersionedForm
from recommender.builds.kinds import engine_of
from recommender.builds.models import Name
from recommender.engine.config import described, with_overrides
from recommender.experiments.models import Arm

_MAX_CHARACTERS = 10_000
UNTESTABLE = "similar."  # the prefix of the settings that no arm can change


def setting_lines(overrides: dict[str, float]) -> list[str]:
    return [f"{name} = {value}" for name, value in sorted(overrides.items())]


class SettingsField(forms.CharField):
    """Lines of `name = value`, checked by the rules that the model settings have."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(setting_lines(value)) if isinstance(value, dict) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (data or "").split() != self.prepare_value(initial or {}).split()

    def clean(self, value: Any) -> dict[str, float]:
        values = dict(self._pair(line) for line in super().clean(value).splitlines() if line.strip())
        if untestable := [name for name in values if name.startswith(UNTESTABLE)]:
            raise ValidationError(_("%s is for similar jobs, which experiments leave alone.") % untestable[0])
        try:
            checked = described(with_overrides(engine_of(Name.JOBS).defaults, values))
        except ValueError as error:
            raise ValidationError(str(error)) from error
        return {name: checked[name].value for name in values}

    @staticmethod
    def _pair(line: str) -> tuple[str, float]:
        name, _equals, number = line.partition("=")
        try:
            return name.strip(), float(number)
        except ValueError as error:
            message = _("“%(line)s” is not of the form name = number.")
            raise ValidationError(message, params={"line": line[:80]}) from error


class ArmForm(VersionedForm, forms.ModelForm[Arm]):
    model = forms.ChoiceField(
        label=_("Model"),
        choices=lambda: [(name, name) for name in engine_of(Name.JOBS).models],
        widget=UnfoldAdminSelectWidget,
    )
    overrides = SettingsField(
        label=_("Settings"),
        required=False,
        max_length=_MAX_CHARACTERS,
        widget=UnfoldAdminTextareaWidget({"rows": 2, "placeholder": "views.min_views = 3"}),
        help_text=_("One on each line. The rest follow the site's own."),
    )

    class Meta:
        model = Arm
        fields = ("name", "model", "weight", "overrides")

    def has_changed(self) -> bool:
        """A new experiment's first arms are saved even if they are left as they were filled in."""
        return super().has_changed() or (self.instance.pk is None and not self.empty_permitted)

    def save(self, commit: bool = True) -> Arm:
        if {"model", "overrides"} & set(self.changed_data):
            self.instance.scores, self.instance.error = None, ""
        return super().save(commit)


class ArmFormSet(PaginationInlineFormSet):
    def clean(self) -> None:
        super().clean()
        if any(self.errors):
            return
        arms = [form.cleaned_data for form in self.forms if form.cleaned_data and not form.cleaned_data.get("DELETE")]
        if sum(arm["weight"] > 0 for arm in arms) < 2 or not arms[0]["weight"]:
            raise ValidationError(_("The control and at least one other arm need a weight above 0."))
        if len({arm["name"].casefold() for arm in arms}) < len(arms):
            raise ValidationError(_("Give each arm a name of its own."))
