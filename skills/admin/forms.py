from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.admin.fields import LinesField
from core.records.forms import checked_value
from skills import vocabulary
from skills.models import Skill
from skills.records import SKILLS
from text.normalise import fold


class SkillForm(forms.ModelForm[Skill]):
    alias_names = LinesField(
        label=_("Aliases"),
        rows=6,
        help_text=_("One on each line. Plurals, hyphens and British or American spellings need none."),
    )

    class Meta:
        model = Skill
        fields = ("name", "alias_names", "category", "status")
        help_texts = {
            "name": _("If you change it, the old name stays as an alias."),
            "status": _("Only an active skill is suggested, searched for or read from text."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "status" in self.fields and self.instance.status != Skill.Status.NOISE:
            # An admin's word for it is Hidden.
            status: Any = self.fields["status"]
            status.choices = [choice for choice in status.choices if choice[0] != Skill.Status.NOISE]
        if self.instance.pk:
            self.initial["alias_names"] = [alias.name for alias in self.instance.aliases.order_by("key")]

    def clean_name(self) -> str:
        name = checked_value(SKILLS.fields["name"].rule, self.cleaned_data["name"])
        self._refuse_taken([name])
        return str(name)

    def clean_alias_names(self) -> list[str]:
        names = list(checked_value(SKILLS.fields["aliases"].rule, self.cleaned_data["alias_names"]))
        self._refuse_taken(names)
        return names

    def _refuse_taken(self, names: list[str]) -> None:
        owners = vocabulary.ids_by_key({fold(name) for name in names})
        for name in names:
            if (owner := owners.get(fold(name))) not in (None, self.instance.pk):
                raise forms.ValidationError(
                    _("“%(name)s” already names the skill “%(skill)s”. If they are the same, merge them."),
                    params={"name": name, "skill": Skill.objects.get(pk=owner)},
                )


class ChosenSkills(forms.Form):
    skill = forms.ModelMultipleChoiceField(Skill.objects.all())
