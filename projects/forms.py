"""The circuit's fields, which the admin's form and the site's form share."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from core.records.batch import Record
from projects.circuits import MAX_BYTES


class CircuitField(forms.FileField):
    def clean(self, data: UploadedFile | None, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        if upload and upload.size > MAX_BYTES:
            message = _("The file is larger than %(limit)d MB.")
            raise forms.ValidationError(message, params={"limit": MAX_BYTES // 10**6})
        return upload.read() if upload else None


def resolve_circuit(values: Record) -> Record:
    """A form's values as a record. With no file the stored circuit stays, unless `remove_circuit` is ticked."""
    if values.get("circuit"):
        return values
    if values.get("remove_circuit"):
        return values | {"circuit": None}
    return {name: value for name, value in values.items() if name != "circuit"}
