from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from ingest import limits
from ingest.columns import listed
from ingest.errors import IngestError
from ingest.importers import IMPORTERS
from ingest.loading import check_options
from ingest.mappings import chosen
from ingest.models import Upload
from ingest.options import Options
from ingest.previews import Column
from text.hashing import fingerprint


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


class _OptionsForm(forms.Form):
    """Its labels name the command's options, since errors do."""

    dry_run = _flag(_("Only check (--dry-run)"), _("Nothing is stored."))
    skip_invalid = _flag(_("Skip invalid records (--skip-invalid)"), _("Otherwise one of them stops the whole load."))
    full = _flag(_("This is the whole feed (--full)"), _("Jobs or projects that it lacks are closed or unlisted."))
    allow_shrink = _flag(_("The feed may have shrunk (--allow-shrink)"), _("Even by over half, or by a whole file."))
    readmit = _flag(_("Let erased users return (--readmit)"), _("For the profiles of people who have asked to."))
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

    def _checked_options(self, kind: str, given: dict[str, Any], **others: Any) -> Options:
        lines = {name: filter(str.strip, given.get(name, "").splitlines()) for name in ("map", "set")}
        try:
            options = replace(Options.from_given(given | lines), **others)
            unread = {field for field in options.values if options.columns.get(field) == ""}
            options = replace(options, columns={f: column for f, column in options.columns.items() if f not in unread})
            check_options(kind, options)
        except IngestError as error:
            raise forms.ValidationError(str(error)) from None
        return options


class UploadForm(_OptionsForm, forms.ModelForm[Upload]):
    file = _FilesField(
        label=_("Files"),
        help_text=_("CSV, XLSX, JSON, XML or .cv files, gzipped or not. You will see them before anything is stored."),
    )
    source = _text(_("Source (--source)"), _("For jobs, if they come from several places: a name for this one."))
    map = _text(_("Columns (--map)"), _("One on each line, such as title=Position"), lines=True)

    class Meta:
        model = Upload
        fields = ("kind",)

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            self.options = self._checked_options(self.cleaned_data["kind"], self.cleaned_data)
        return self.cleaned_data


class MappingForm(_OptionsForm):
    """A draft's options, and a menu of fields for each of its columns."""

    _EXPLANATIONS = "set", "date_order", "decimal", "encoding", "sheet"

    def __init__(self, data: Any, *, kind: str, options: Options, columns: Sequence[Column]) -> None:
        values = "\n".join(f"{field}={value}" for field, value in options.values.items())
        super().__init__(data, initial=asdict(options) | {"set": values})
        self._kind, self._stored = kind, options
        # By their names, so that a page that is out of date cannot give one column another's field.
        self.columns = {f"column{fingerprint(ascii(column.name))}": column for column in columns}
        for name, column in self.columns.items():
            self.fields[name] = _menu(column, IMPORTERS[kind].kind.fields)

    def explanations(self) -> list[forms.BoundField]:
        return [self[name] for name in self._EXPLANATIONS]

    def is_explained(self) -> bool:
        return any(self.initial[name] for name in self._EXPLANATIONS)

    def flags(self) -> list[forms.BoundField]:
        importer = IMPORTERS[self._kind]
        names = ["dry_run", "skip_invalid"]
        names += ["full", "allow_shrink"] if importer.feed else []
        names += ["readmit"] if importer.readmit_kind else []
        return [self[name] for name in names]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        choices = {
            column.name: given[name].split() if name in self.data else column.fields
            for name, column in self.columns.items()
        }
        for field, count in Counter(chain.from_iterable(choices.values())).items():
            if count > 1:
                rivals = listed(name for name in choices if field in choices[name])
                message = _("Only one column can be %(field)s. Choose among %(columns)s.")
                raise forms.ValidationError(message, params={"field": field, "columns": rivals})
        columns = chosen(list(self.columns.values()), choices) if self.columns else self._stored.columns
        self.options = self._checked_options(self._kind, given, columns=columns, source=self._stored.source)
        return given


def _menu(column: Column, fields: Iterable[str]) -> forms.ChoiceField:
    several = [" ".join(names) for names in (column.fields, column.automatic) if len(names) > 1]
    choices: dict[str, Any] = {"": _("With the others") if column.is_part_of_format else _("Ignore")}
    choices |= {names: names.replace(" ", ", ") for names in (*several, *fields)}
    return forms.ChoiceField(
        label=column.name,
        choices=list(choices.items()),
        initial=" ".join(column.fields),
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
    )
