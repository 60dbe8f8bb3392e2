"""The search page. Its whole state is in its address."""

from typing import Any

from django import forms
from django.conf import settings
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from core.records import fields
from jobs.models import MAX_LINE, Event, Job
from portal.jobs.cards import with_skills
from portal.jobs.facets import choices, facets
from portal.jobs.interest import record_interest
from portal.paging import page_of
from portal.skills.profile import profile_of
from recommender.engine.jobs.user import JobState
from recommender.serving.job_search import JobSearchService
from recommender.serving.users import job_state
from skills.search import search_skills

PAGE_SIZE = 20
MAX_COUNTED = 200


class _Select(forms.Select):
    """Django's own renders a template for each option, which with a few hundred is most of the page's time."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        rows = ((key, " selected" if key == value else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=MAX_LINE)
    location = forms.CharField(
        label=_("Place"),
        required=False,
        max_length=MAX_LINE,
        widget=forms.TextInput({"list": "places", "autocomplete": "off", "placeholder": _("Anywhere")}),
    )
    # Not limited to their choices: an old link may name a category that has no open job today.
    category = forms.CharField(label=_("Category"), required=False, max_length=fields.MAX_NAME)
    employment_type = forms.CharField(label=_("Kind of work"), required=False, max_length=fields.MAX_NAME)
    salary_min = forms.FloatField(required=False, min_value=0, max_value=1e12)

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        for name, names in (("category", sorted(facets().categories)), ("employment_type", facets().types)):
            self.fields[name].widget = _Select(choices=[("", _("Any")), *choices(names, [query.get(name, "")])])
        pay = {"currency": settings.KINDRED_CURRENCY, "period": Job.Period(settings.KINDRED_SALARY_PERIOD).label}
        self.fields["salary_min"].label = _("Pay from (%(currency)s %(period)s)") % pay

    def filters(self) -> dict[str, Any]:
        """The filters that are set."""
        return {name: value for name, value in self.cleaned_data.items() if value and name != "q"}


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    form, profile = SearchForm(request.GET), profile_of(request)
    is_valid = form.is_valid()
    query, filters = form.cleaned_data.get("q", ""), form.filters()

    def found(count: int) -> list[int]:
        hits = JobSearchService(profile.requester(), query, filters).page(count).hits if is_valid else []
        return [hit.id for hit in hits]

    page, more_than = page_of(request, found, PAGE_SIZE, counting=MAX_COUNTED)
    if query and page.number == 1:
        record_interest(request, Event.Kind.SEARCH, query=query)
    state = job_state(profile.user.pk) if profile.user else JobState()
    context = {
        "form": form,
        "q": query,
        "filters": filters,
        "facets": facets(),
        "page": page,
        "more_than": more_than,
        "cards": with_skills(list(page), profile, state),
        "instead": search_skills(query, 4) if query and not page.paginator.count and not filters else [],
    }
    return render(request, "portal/jobs/search.html", context)
