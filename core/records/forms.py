"""Holding a form to the rules that every record meets."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.records.batch import Record, RecordKind, RecordValidator
from core.records.fields import Invalid, Rule


def checked_value(rule: Rule, value: Any) -> Any:
    """The clean value, for a field's `clean_` method. A refusal becomes the field's error."""
    try:
        return rule(value)
    except Invalid as cause:
        raise _error(str(cause)) from None


def checked_record(form: forms.BaseForm, kind: RecordKind, raw: Record) -> Record:
    """The clean record. It is empty if a rule refuses a value, and the form then says why."""
    validator = RecordValidator(kind)
    records = validator.validate([(0, raw)])
    for error in validator.errors + validator.warnings:  # a person can mend the value at once
        name = "ref" if error.field == "id" else error.field  # as the models call it
        field = name if name in form.fields else None
        if field not in form.errors:
            form.add_error(field, _error(error.cause))
    return records[0] if records and not validator.warnings else {}


def _error(cause: str) -> forms.ValidationError:
    return forms.ValidationError(_("This %(cause)s."), params={"cause": cause})
