"""What the admin's form and the site's form share: they make a record, by the rules that every record meets."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from accounts.records.batch import Checker, Record, RecordKind
from projects.circuits import MAX_BYTES


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(super().clean(value).split(","))


class CircuitField(forms.FileField):
    def clean(self, data: UploadedFile | None, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        if upload and upload.size > MAX_BYTES:
            raise forms.ValidationError(
                _("The file is larger than %(limit)d MB."), params={"limit": MAX_BYTES // 10**6}
            )
        return upload.read() if upload else None


def checked_record(form: forms.BaseForm, kind: RecordKind, **extra: Any) -> Record:
    """The form's clean values as a checked record. It is empty if a rule refuses one, and the form then says why."""
    raw = {name: value for name, value in form.cleaned_data.items() if name != "circuit" or value} | extra
    if form.cleaned_data.get("remove_circuit") and not form.cleaned_data.get("circuit"):
        raw["circuit"] = None
    checker = Checker(kind)
    records = checker.valid([(0, raw)])
    for _position, name, cause in checker.problems:
        field = name if name in form.fields else None
        if field not in form.errors:
            form.add_error(field, _("This %(cause)s.") % {"cause": cause})
    return records[0] if records else {}
