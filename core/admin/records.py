"""The admin for a kind of record: it checks and stores as the API and `ingest` do."""

from typing import Any, ClassVar

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from core.admin.lists import LongListAdmin
from core.db import sql
from core.records.batch import BATCH_SIZE, Record, RecordKind, write
from core.records.forms import checked_record


class RecordForm(forms.ModelForm[Any]):
    """Its `record` holds only what the admin changed."""

    kind: ClassVar[RecordKind]

    def clean_ref(self) -> str:
        ref: str = self.cleaned_data["ref"]
        if self.kind.stored_among and self.kind.stored_among([ref]):
            raise forms.ValidationError(_("A record with this id already exists."))
        return ref

    def clean(self) -> None:
        if not self.errors:
            ref = self.cleaned_data.get("ref", self.instance.ref)
            kind = self.kind.for_edits() if self.instance.pk else self.kind
            self.record = checked_record(self, kind, self.changes() | {"id": ref})

    def changes(self) -> Record:
        return {name: self.cleaned_data[name] for name in (self.changed_data if self.instance.pk else self.fields)}

    def _get_validation_exclusions(self) -> set[str]:
        """The model's validators would be a second set of rules."""
        return {field.name for field in self.instance._meta.fields}


class RecordAdmin(LongListAdmin):
    form: type[RecordForm]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        kind = self.form.kind.for_edits() if change else self.form.kind
        kind.save([form.record])
        obj.pk = get_object_or_404(self.get_queryset(request), ref=form.record["id"]).pk

    def change_all(self, queryset: QuerySet[Any], **values: Any) -> None:
        for refs in sql.chunks(list(queryset.values_list("ref", flat=True)), BATCH_SIZE):
            write(self.form.kind.for_edits(), [{"id": ref, **values} for ref in refs])
