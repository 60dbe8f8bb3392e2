from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from core.forms import VersionedForm
from core.records.batch import Record
from core.records.forms import checked_record
from projects.forms import CircuitField, resolve_circuit
from projects.models import MAX_NAME, Project
from projects.records import DRAFTS

_SALT = "circuit file"


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(super().clean(value).split(","))


class DraftForm(forms.Form):
    """What a project is judged by. `record` is its checked form."""

    name = forms.CharField(label=_("Name"), max_length=MAX_NAME, required=False)
    description = forms.CharField(label=_("Description"), required=False, widget=forms.Textarea({"rows": 5}))
    tags = TagsField(label=_("Tags"), required=False, help_text=_("With commas between them."))
    circuit = CircuitField(
        label=_("Circuit"),
        required=False,
        widget=forms.FileInput({"accept": ".cv,.json"}),
        help_text=_("A .cv file, as CircuitVerse exports it."),
    )
    remove_circuit = forms.BooleanField(label=_("Remove the circuit"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.record: Record = {}
        self._file: bytes | None = None

    def clean(self) -> None:
        values = resolve_circuit(self.cleaned_data)
        if "circuit" not in values:
            with suppress(signing.BadSignature):
                earlier = signing.loads(self.data.get("attached", ""), salt=_SALT)
                values["circuit"] = earlier.encode("latin-1")
        self.record = checked_record(self, DRAFTS, values)
        self._file = None if "circuit" in self.errors else values.get("circuit")

    @cached_property
    def attached(self) -> str:
        """The circuit, for a hidden field: a browser forgets the chosen file when a form comes back to it."""
        return signing.dumps(self._file.decode("latin-1"), salt=_SALT, compress=True) if self._file else ""


class ProjectForm(VersionedForm, DraftForm):
    access = forms.ChoiceField(
        label=_("Who can see it"),
        widget=forms.RadioSelect,
        choices=[
            (Project.Access.PUBLIC, _("Everyone")),
            (Project.Access.LIMITED, _("Anyone with the link")),
            (Project.Access.PRIVATE, _("Only me")),
        ],
    )
