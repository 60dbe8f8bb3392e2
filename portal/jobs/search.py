"""The search page. Its whole state is in its address."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from accounts.records import fields
from jobs.filters import JobFilters
from jobs.models import MAX_LINE, Event, Job
from jobs.search import search_jobs
from portal.jobs.cards import card_of, standing_for, with_skills
from portal.jobs.facets import choices, facets
from portal.jobs.interest import note_interest
from portal.skills.profile import profile_of
from skills.search import search_skills

PAGE = 20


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
            self.fields[name].widget = forms.Select(choices=[("", _("Any")), *choices(names, [query.get(name, "")])])
        pay = {"currency": settings.KINDRED_CURRENCY, "period": Job.Period(settings.KINDRED_SALARY_PERIOD).label}
        self.fields["salary_min"].label = _("Pay from (%(currency)s %(period)s)") % pay

    def filters(self) -> dict[str, Any]:
        """The filters that are set."""
        return {name: value for name, value in self.cleaned_data.items() if value and name != "q"}


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    form, profile = SearchForm(request.GET), profile_of(request)
    among = Job.objects.open() if form.is_valid() else Job.objects.none()
    query, filters = form.cleaned_data.get("q", ""), form.filters()
    names = {name: [value] for name, value in filters.items() if name != "salary_min"}
    asked = JobFilters.of(**names, salary_min=filters.get("salary_min"))
    found = search_jobs(query, among.filter(asked.condition()).defer("description"))
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    if query and page.number == 1:
        note_interest(request, Event.Kind.SEARCH, query=query)
    standing = standing_for(profile.user)
    context = {
        "form": form,
        "q": query,
        "filters": filters,
        "facets": facets(),
        "page": page,
        "cards": with_skills([card_of(job, standing) for job in page], profile),
        "instead": search_skills(query, 4) if query and not page.paginator.count and not filters else [],
    }
    return render(request, "portal/jobs/search.html", context)
