import base64
import zlib
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from accounts.records.batch import Record
from projects.forms import CircuitField, TagsField, checked_record
from projects.models import MAX_NAME, Project
from projects.records import DRAFTS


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

    def clean(self) -> None:
        earlier = {} if self.cleaned_data.get("circuit") else self._attached_earlier()
        self.record = checked_record(self, DRAFTS, **earlier)

    def _attached_earlier(self) -> Record:
        try:
            return {"circuit": zlib.decompress(base64.b64decode(_signer().unsign(self.data.get("attached", ""))))}
        except signing.BadSignature:
            return {}

    @property
    def attached(self) -> str:
        """The circuit, for a hidden field: a browser forgets the chosen file when a form comes back to it."""
        circuit = self.record.get("circuit")
        return _signer().sign(base64.b64encode(circuit["packed"]).decode()) if circuit else ""


def _signer() -> signing.Signer:
    return signing.Signer(salt="attached circuit")


class ProjectForm(DraftForm):
    access = forms.ChoiceField(
        label=_("Who can see it"),
        widget=forms.RadioSelect,
        choices=[
            (Project.Access.PUBLIC, _("Everyone")),
            (Project.Access.LIMITED, _("Anyone with the link")),
            (Project.Access.PRIVATE, _("Only me")),
        ],
    )
