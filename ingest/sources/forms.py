import re
from itertools import count
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from ingest.errors import IngestError
from ingest.forms import UploadForm
from ingest.loading import check_options, check_source_name
from ingest.options import Options
from ingest.sources.boards import feed_address, suggested_name
from ingest.sources.credentials import shown_address
from ingest.sources.guard import parse_address
from ingest.sources.models import JobSource, mapping_of

MAPPING_FIELDS = ("map", "set", "date_order", "decimal", "encoding", "sheet")
_HEADER = re.compile(r"[\w-]+: *[!-~][ -~]*", re.ASCII)


class _WriteOnlyInput(widgets.UnfoldAdminTextInputWidget):
    """Never shows a value, even the one that was just refused."""

    def format_value(self, value: Any) -> None:
        return None


def _secret(label: Any, help_text: Any) -> forms.CharField:
    widget = _WriteOnlyInput({"autocomplete": "off", "spellcheck": "false"})
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=8_000, widget=widget)


def _flag(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, widget=widgets.UnfoldBooleanWidget)


class SourceForm(forms.ModelForm[JobSource]):
    secret_address = _secret(
        _("Address"),
        _("Of a feed, or of a Greenhouse or Lever job board. Leave it empty for a source whose files are uploaded."),
    )
    secret_header = _secret(_("Header"), _("If the feed needs one, such as “Authorization: Bearer …”."))
    remove_address = _flag(_("Remove the address, and take only uploads"))
    remove_header = _flag(_("Remove the header"))
    map, set, date_order, decimal, encoding, sheet = (UploadForm.base_fields[name] for name in MAPPING_FIELDS)

    class Meta:
        model = JobSource
        fields = ("name", "minutes", "lifetime_days", "quiet_days")
        labels = {"lifetime_days": _("Days that a job from RSS or Atom stays open"), "quiet_days": _("Days of quiet")}
        help_texts = {
            "name": _("It starts its jobs' ids, and cannot be changed."),
            "lifetime_days": _("Such a feed does not say when a job closes."),
            "quiet_days": _("The dashboard warns when no job has changed for so long. 0 turns that off."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        source = self.instance
        if "name" in self.fields:
            self.fields["name"].required = False
            self.fields["name"].widget.attrs["placeholder"] = _("Taken from the address")
        kept = _("It is kept unless you type another. It may hold a key, so it is not shown.")
        if source.address:
            self.fields["secret_address"].help_text = kept
            self.fields["secret_address"].widget.attrs["placeholder"] = shown_address(source.address)
        if source.header:
            self.fields["secret_header"].help_text = kept
        self.initial |= source.mapping
        for name, option in (("map", "columns"), ("set", "values")):
            pairs = source.mapping.get(option, {}).items()
            self.initial[name] = "\n".join(f"{field}={value}" for field, value in pairs)

    def clean_secret_address(self) -> str:
        address: str = self.cleaned_data["secret_address"]
        if address and not re.match(r"[a-z][a-z+-]*:(?!\d)", address, re.IGNORECASE):
            address = f"https://{address}"
        try:
            if address:
                parse_address(address)
        except IngestError as error:
            raise forms.ValidationError(str(error)) from None
        return address

    def clean_secret_header(self) -> str:
        header: str = self.cleaned_data["secret_header"]
        if header and not _HEADER.fullmatch(header):
            raise forms.ValidationError(_("A header is a name, a colon and a value, in ASCII."))
        return header

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            if name:
                check_source_name(name)
        except IngestError as error:
            raise forms.ValidationError(str(error)) from None
        if JobSource.objects.named(name):
            raise forms.ValidationError(_("Another source has this name."))
        return name

    def clean_lifetime_days(self) -> int:
        days: int = self.cleaned_data["lifetime_days"]
        if days < 1:
            raise forms.ValidationError(_("A job must stay open for a day or more."))
        return days

    def clean(self) -> None:
        if not self.errors:
            self._set_mapping()
            self._set_address()
        if not self.errors and not self.instance.pk and not self.cleaned_data["name"]:
            self._set_name()

    def full_clean(self) -> None:
        super().full_clean()
        for name in ("secret_address", "secret_header"):
            if self.errors and self.data.get(name):
                self.add_error(name, _("Paste it again: it may hold a key, so it is not sent back to this page."))

    def _set_mapping(self) -> None:
        given = {name: self.cleaned_data[name] for name in MAPPING_FIELDS}
        lines = {name: filter(str.strip, given[name].splitlines()) for name in ("map", "set")}
        try:
            options = Options.from_given(given | lines)
            check_options("jobs", options)
        except IngestError as error:
            raise forms.ValidationError(str(error)) from None
        self.instance.mapping = mapping_of(options)

    def _set_address(self) -> None:
        source, given = self.instance, self.cleaned_data
        address = "" if given.get("remove_address") else given["secret_address"] or source.address
        header = "" if given.get("remove_header") or not address else source.header
        if header and not given["secret_header"] and _origin(address) != _origin(source.address):
            # Or whoever may edit a source could read its key, by pointing it at a server of their own.
            self.add_error("secret_header", _("The address has another host, so type the header again, or remove it."))
            return
        if address != source.address:
            source.retry_at, source.failures = None, 0
        source.address, source.header = address, given["secret_header"] or header
        source.due_at, source.validators = timezone.now() if address else None, {}

    def _set_name(self) -> None:
        if not self.instance.address:
            raise forms.ValidationError(_("Give the source an address, or a name for its uploads."))
        stem = suggested_name(self.instance.address)
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        self.cleaned_data["name"] = next(name for name in names if not JobSource.objects.named(name))


def _origin(address: str) -> str:
    return shown_address(feed_address(address)).lower()
