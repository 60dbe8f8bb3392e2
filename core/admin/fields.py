from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminURLInputWidget


class LinesField(forms.Field):
    """A list of names, one on each line, so that a name may hold a comma."""

    def __init__(self, *, rows: int = 2, **options: Any) -> None:
        super().__init__(required=False, widget=UnfoldAdminTextareaWidget({"rows": rows}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class AddressField(forms.CharField):
    """A web address for a record's rule to check. Django's own field refuses some that the rule takes."""

    def __init__(self, *, label: Any) -> None:
        super().__init__(label=label, required=False, widget=UnfoldAdminURLInputWidget)
