"""Optimistic locking for forms, and a field for text of several lines."""

import hashlib
import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.functional import cached_property
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator, normalize_newlines
from django.utils.translation import gettext_lazy as _

_STALE = _("Nothing was saved, because this was changed after you opened the page. Check it, and save again.")
_UPDATED = _("This was changed after you opened the page. Its present value is filled in.")
_CONFLICT = _("This was changed to “%(value)s” after you opened the page. Saving again replaces that with yours.")
_QUOTED_CHARACTERS = 300


class MultilineField(forms.CharField):
    """A browser counts a line break as one character, and sends it as two."""

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


class VersionedForm(forms.BaseForm):
    """Refuses a submission that would undo what was stored after the form was shown.

    `initial` holds what is stored now. The page holds `version_input`, a digest of each field as it was stored then.
    A refused form comes back with what the person typed, and with the present values in the fields that they left.
    """

    @property
    def version(self) -> str:
        return json.dumps(self._stored_digests, separators=(",", ":"))

    def version_input(self) -> SafeString:
        return format_html('<input type="hidden" name="{}" value="{}">', self.add_prefix("version"), self.version)

    def full_clean(self) -> None:
        problems = self._merge_with_stored() if self.is_bound else {}
        super().full_clean()
        if problems:
            self.add_error(None, _STALE)
            self.add_error(None, forms.ValidationError(problems))

    @cached_property
    def changed_data(self) -> list[str]:
        """Without the fields that differ only in how a browser sends them."""
        stored = self._stored_digests
        return [name for name in super().changed_data if stored.get(name) != self._digest(name, self.data)]

    def _merge_with_stored(self) -> dict[str, Any]:
        """Updates the stale fields that the person left alone. Gives a message for every stale field."""
        shown = self._shown_digests()
        problems: dict[str, Any] = {}
        for name, stored in self._stored_digests.items():
            sent = self._digest(name, self.data)
            if stored in (sent, shown.get(name, stored)):
                continue
            if sent == shown[name]:
                self._fill_in_stored(name)
                problems[name] = _UPDATED
            else:
                problems[name] = _CONFLICT % {"value": self._stored_in_words(name)}
        return problems

    def _shown_digests(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.data.get(self.add_prefix("version"), "")))
        except (ValueError, TypeError, RecursionError):
            return {}

    @cached_property
    def _stored_digests(self) -> dict[str, str]:
        editable = (bound for bound in self if not (bound.field.disabled or isinstance(bound.field, forms.FileField)))
        return {bound.name: self._digest(bound.name, self._stored_as_sent(bound.name)) for bound in editable}

    def _stored_as_sent(self, name: str) -> MultiValueDict[str, str]:
        """What a browser would send for the stored value."""
        bound = self[name]
        value = bound.field.prepare_value(bound.initial)
        hidden = bound.field.hidden_widget().get_context(bound.html_name, value, {})["widget"]
        sent: MultiValueDict[str, str] = MultiValueDict({bound.html_name: []})
        for part in hidden.get("subwidgets", [hidden]):
            sent.appendlist(part["name"], part["value"] or "")
        return sent

    def _digest(self, name: str, data: Any) -> str:
        bound = self[name]
        value = bound.field.widget.value_from_datadict(data, MultiValueDict(), bound.html_name)
        parts = value if isinstance(value, list | tuple) else [value]
        texts = sorted(normalize_newlines(str(part or "")).strip() for part in parts)
        return hashlib.blake2b(json.dumps(texts).encode(), digest_size=8).hexdigest()

    def _fill_in_stored(self, name: str) -> None:
        data = QueryDict(mutable=True)
        data.update(self.data)
        for key, values in self._stored_as_sent(name).lists():
            data.setlist(key, values)
        self.data = data

    def _stored_in_words(self, name: str) -> str:
        labels = {str(value): str(label) for value, label in getattr(self.fields[name], "choices", [])}
        values = [value for _key, sent in self._stored_as_sent(name).lists() for value in sent]
        words = ", ".join(labels.get(value, value).replace("\n", ", ") for value in values)
        return Truncator(words).chars(_QUOTED_CHARACTERS)
