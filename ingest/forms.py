from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from ingest import limits
from ingest.errors import IngestError
from ingest.loading import check_options
from ingest.models import Upload
from ingest.options import Options


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput(attrs={"class": " ".join([*widgets.INPUT_CLASSES, "cursor-pointer"])})

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        files = [clean_one(file, initial) for file in data or [None]]
        if sum(file.size for file in files) > limits.MAX_UPLOAD_BYTES:
            message = _("An upload may hold %(size)s MB. Gzip the files, or use the ingest command.")
            raise forms.ValidationError(message, params={"size": limits.MAX_UPLOAD_BYTES // limits.MB})
        return files


def _flag(label: Any, help_text: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False, widget=widgets.UnfoldBooleanWidget)


def _text(label: Any, help_text: Any, *, lines: bool = False) -> forms.CharField:
    widget = widgets.UnfoldAdminTextareaWidget({"rows": 2}) if lines else widgets.UnfoldAdminTextInputWidget()
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=5_000, widget=widget)


def _choice(label: Any, *choices: tuple[str, Any]) -> forms.ChoiceField:
    widget = widgets.UnfoldAdminSelectWidget
    choices = (("", _("Work it out from the file")), *choices)
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=widget)


class UploadForm(forms.ModelForm[Upload]):
    """Its labels name the command's options, since errors do."""

    file = _FilesField(label=_("Files"), help_text=_("CSV, XLSX, JSON, JSON Lines or .cv files, gzipped or not."))
    dry_run = _flag(_("Only check (--dry-run)"), _("Nothing is stored."))
    skip_invalid = _flag(_("Skip invalid records (--skip-invalid)"), _("Otherwise one of them stops the whole load."))
    full = _flag(_("This is the whole feed (--full)"), _("Jobs or projects that it lacks are closed or unlisted."))
    allow_shrink = _flag(_("The feed may have shrunk (--allow-shrink)"), _("Even by over half, or by a whole file."))
    readmit = _flag(_("Let erased users return (--readmit)"), _("For the profiles of people who have asked to."))
    map = _text(_("Columns (--map)"), _("One on each line, such as title=Position"), lines=True)
    set = _text(_("Values for every record (--set)"), _("One on each line, such as company=Acme"), lines=True)
    date_order = _choice(
        _("Dates (--date-order)"),
        ("dmy", _("dmy: day first")),
        ("mdy", _("mdy: month first")),
        ("ymd", _("ymd: year first")),
    )
    decimal = _choice(_("Decimal mark (--decimal)"), ("point", _("point: 1,234.5")), ("comma", _("comma: 1.234,5")))
    encoding = _text(_("Encoding (--encoding)"), _("For text that is not UTF-8, UTF-16 or Windows-1252."))
    sheet = _text(_("Sheet (--sheet)"), _("For a workbook with several."))

    class Meta:
        model = Upload
        fields = ("kind",)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors:
            lines = {name: filter(str.strip, given[name].splitlines()) for name in ("map", "set")}
            try:
                self.options = Options.from_given(given | lines)
                check_options(given["kind"], self.options)
            except IngestError as error:
                raise forms.ValidationError(str(error)) from None
        return given
