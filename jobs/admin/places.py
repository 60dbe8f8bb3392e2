from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminTextInputWidget

from core.admin.base import ModelAdmin
from core.admin.fields import LinesField
from core.records import fields
from core.records.forms import checked_value
from jobs.models import MAX_LINE, Place, PlaceAlias
from jobs.places import corrections
from jobs.places import fields as place_fields
from jobs.places.geocoding import Match, geocode
from jobs.places.locating import home_country, key_of, look_up, take_match
from jobs.places.names import name_key

MAX_ALIASES = 100


class PlaceForm(forms.ModelForm[Place]):
    town = forms.CharField(
        label=_("Move it to this town"),
        help_text=_("Such as Leeds, AL or Perth, Scotland. Or give its coordinates below."),
        required=False,
        max_length=MAX_LINE,
        widget=UnfoldAdminTextInputWidget,
    )
    other_names = LinesField(
        label=_("Aliases, one on each line"), help_text=_("Jobs and people that give one of these mean this place.")
    )

    class Meta:
        model = Place
        fields = ("name", "latitude", "longitude", "everywhere")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["other_names"] = list(self.instance.aliases.order_by("pk").values_list("name", flat=True))

    def clean_name(self) -> str:
        name: str = checked_value(fields.line(MAX_LINE), self.cleaned_data["name"])
        if not name_key(name):
            raise forms.ValidationError(_("A name needs a letter or a digit."))
        if Place.objects.filter(key=key_of(name)).exists() or PlaceAlias.objects.filter(key=key_of(name)).exists():
            raise forms.ValidationError(_("A place has this name already."))
        return name

    def clean_town(self) -> Match | None:
        if not self.cleaned_data["town"]:
            return None
        match = geocode(self.cleaned_data["town"], home=home_country())
        if not match.towns:
            raise forms.ValidationError(_("No town of this name is known. Add its country, or give coordinates."))
        return match

    def clean_latitude(self) -> float | None:
        return self._coordinate("latitude", place_fields.latitude)

    def clean_longitude(self) -> float | None:
        return self._coordinate("longitude", place_fields.longitude)

    def _coordinate(self, name: str, rule: fields.Rule) -> float | None:
        value = self.cleaned_data[name]
        return None if value is None else float(checked_value(rule, value))

    def clean_other_names(self) -> list[str]:
        names = checked_value(fields.names(MAX_ALIASES, MAX_LINE), self.cleaned_data["other_names"])
        taken = PlaceAlias.objects.filter(key__in=map(key_of, names)).exclude(place=self.instance.pk or 0).first()
        if taken:
            message = _("%(alias)s is an alias of %(place)s.")
            raise forms.ValidationError(message, params={"alias": taken.name, "place": taken.place.name})
        return [name for name in names if name_key(name)]

    def clean(self) -> None:
        values = self.cleaned_data
        if not self.errors and (values["latitude"] is None) != (values["longitude"] is None):
            raise forms.ValidationError(_("Give both the latitude and the longitude, or neither."))


class StateFilter(admin.SimpleListFilter):
    title, parameter_name = _("state"), "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("unknown", _("No coordinates")), ("corrected", _("Corrected")), ("everywhere", _("Everywhere"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        states = {
            "unknown": Q(latitude=None, everywhere=False),
            "corrected": Q(is_corrected=True),
            "everywhere": Q(everywhere=True),
        }
        return queryset.filter(states.get(self.value() or "", Q()))


@admin.register(Place)
class PlaceAdmin(ModelAdmin):
    form = PlaceForm
    list_display = ("name", "taken_for", "country", "open_jobs", "origin")
    list_filter = (StateFilter,)
    search_fields = ("name",)
    actions = ("mark_everywhere", "forget")
    list_per_page = 50

    def get_queryset(self, request: HttpRequest) -> QuerySet[Place]:
        open_jobs = Count("jobs", filter=Q(jobs__ends_at__gt=timezone.now()))
        return Place.objects.annotate(job_count=open_jobs).order_by("-job_count", "pk")

    def search_condition(self, term: str) -> Q:
        aliases = PlaceAlias.objects.filter(place=OuterRef("pk"), name__icontains=term)
        return Q(name__icontains=term) | Q(label__icontains=term) | Q(Exists(aliases))

    def get_fieldsets(self, request: HttpRequest, obj: Place | None = None) -> list[Any]:
        editable = obj is None or self.has_change_permission(request)
        found = ["taken_for", "open_jobs"] if obj else []
        where = ["latitude", "longitude", "everywhere"]
        names = ["name", *found, *(["town", *where, "other_names"] if editable else where)]
        credit = _("Towns and their coordinates are from GeoNames (geonames.org), under CC BY 4.0.")
        return [(None, {"fields": names, "description": credit})]

    def get_readonly_fields(self, request: HttpRequest, obj: Place | None = None) -> list[str]:
        return ["name", "taken_for", "open_jobs"] if obj else []

    def save_model(self, request: HttpRequest, obj: Place, form: Any, change: bool) -> None:
        if match := form.cleaned_data["town"]:
            take_match(obj, match)
        elif {"latitude", "longitude"} & set(form.changed_data):
            obj.label, obj.areas = "", ""
        elif not change:
            look_up(obj, home_country())
        obj.is_corrected |= not change or bool(set(form.changed_data) - {"other_names"})
        corrections.save_place(obj, form.cleaned_data["other_names"])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        names = [_("%s (it is looked up again while jobs name it)") % place for place in objs]
        return names, {str(Place._meta.verbose_name_plural): len(names)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Place]) -> None:
        for place in queryset:
            corrections.delete_place(place)

    @action(description=_("Mark as everywhere"), permissions=["change"])
    def mark_everywhere(self, request: HttpRequest, queryset: QuerySet[Place]) -> None:
        for place in queryset:
            place.everywhere = place.is_corrected = True
            corrections.save_place(place, [alias.name for alias in place.aliases.all()])
        self.message_user(request, _("Their jobs are now within any distance of any place."))

    @action(description=_("Forget the corrections"), permissions=["change"])
    def forget(self, request: HttpRequest, queryset: QuerySet[Place]) -> None:
        corrections.forget_corrections(queryset)
        self.message_user(request, _("The places were looked up again."))

    @display(description=_("Taken for"))
    def taken_for(self, place: Place) -> str:
        if place.everywhere:
            return str(_("Everywhere"))
        if place.point:
            return place.label or f"{place.latitude}, {place.longitude}"
        if place.label:
            return str(_("Somewhere in %s") % place.label)
        return str(_("Unknown: it matches by its words"))

    @display(description=_("According to"), ordering="is_corrected")
    def origin(self, place: Place) -> str:
        return str(_("Staff") if place.is_corrected else _("The gazetteer"))

    @display(description=_("Open jobs"), ordering="job_count")
    def open_jobs(self, place: Any) -> str:
        address = f"{reverse('admin:jobs_job_changelist')}?place__id__exact={place.pk}"
        return format_html('<a class="text-primary-600" href="{}">{}</a>', address, place.job_count)
