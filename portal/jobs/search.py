"""The search page, and the completions of its box. The page's whole state is in its address."""

import math
from collections.abc import Collection
from typing import Any
from urllib.parse import parse_qs, urlsplit
from uuid import UUID

from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from core.records import fields
from jobs.models import Event
from jobs.rows import job_summaries
from portal.interest import is_a_person, is_a_reload
from portal.jobs.cards import Card, card_of
from portal.jobs.filter_form import Chosen, FilterForm, RuleField, filter_params, without_strays
from portal.jobs.filter_panel import FilterPanel, Link, pay_period
from portal.jobs.highlighting import Highlighter
from portal.jobs.interest import record_interest
from portal.paging import page_number
from portal.skills.profile import profile_of
from recommender.engine.search.query import Token, tokens_of, written
from recommender.serving.completions import completions
from recommender.serving.cursors import SearchPosition
from recommender.serving.job_search import SORTS, JobSearchService, SearchPage

PAGE_SIZE = 20
COMPLETIONS = 8
_SORT_NAMES = {"relevance": _("Best match"), "date": _("Newest"), "salary": _("Highest pay"), "distance": _("Nearest")}
_KIND_NAMES = {"title": _("Job title"), "skill": _("Skill"), "company": _("Company"), "place": _("Place")}
_PLACES = {"near", "location"}
_REWORDED = "reworded"  # in an address whose query is the last one, less the words that became filters
_query_rule = fields.line(fields.MAX_QUERY)


class SearchForm(FilterForm):
    q = RuleField(_("Your search"), _query_rule)
    sort = RuleField(_("Order"), fields.choice(SORTS))


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    if not form.is_valid():
        query = request.GET.get("q", "").replace("\0", "")
        panel = FilterPanel(form, form.chosen(), {"q": form.cleaned_data.get("q") or ""})
        return render(request, "portal/jobs/search.html", {"q": query, "panel": panel, "carried": panel.chosen_pairs})
    try:
        position = SearchPosition.of(request.GET.get("after"), (page_number(request) - 1) * PAGE_SIZE)
    except BadSignature:
        return redirect(request.path + _address(request))
    query, requester = form.cleaned_data["q"] or "", profile_of(request).requester()
    chosen = form.chosen()

    def service_at(start: SearchPosition) -> JobSearchService:
        params = filter_params(chosen) | {"salary_period": pay_period(chosen)}
        return JobSearchService(requester, query, params, form.cleaned_data["sort"], start)

    service = service_at(position)
    if (kept := _not_overruled(chosen, service.reading.named)) != chosen:
        chosen = kept
        service = service_at(position)
    page = service.page(PAGE_SIZE)
    if position.skip and not page.hits:
        last_page = max(1, math.ceil(service.total / PAGE_SIZE))
        service = service_at(SearchPosition.of(None, (last_page - 1) * PAGE_SIZE))
        page = service.page(PAGE_SIZE)
    list_id = _record(request, service, page)
    context = _results(request, service, page, list_id) | _controls(form, chosen, service)
    return render(request, "portal/jobs/search.html", context)


def _not_overruled(chosen: Chosen, named: Collection[str]) -> Chosen:
    """A new query keeps the last one's filters, but "nurse in York" replaces Leeds."""
    overruled = named if _PLACES.isdisjoint(named) else {*named, *_PLACES}
    return without_strays({name: value for name, value in chosen.items() if name not in overruled})


def _record(request: HttpRequest, service: JobSearchService, page: SearchPage) -> UUID | None:
    """Gives the id that the page's links carry."""
    if not service.text or not is_a_person(request):
        return None
    is_repeat = is_a_reload(request) or _comes_from_results(request, service.text)
    if page.first_position == 1 and not is_repeat:
        record_interest(request, Event.Kind.SEARCH, query=service.text)
    return service.record(page, is_repeat=is_repeat)


def _comes_from_results(request: HttpRequest, query: str) -> bool:
    """Whether the person was already looking at this query's results."""
    try:
        referrer = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return False
    earlier = parse_qs(referrer.query).get("q", [""])[-1]
    return referrer.path == request.path and (_REWORDED in request.GET or earlier.split() == query.split())


def _results(request: HttpRequest, service: JobSearchService, page: SearchPage, list_id: UUID | None) -> dict[str, Any]:
    exact = {hit.id for hit in page.hits if hit.is_exact}
    cards = _cards(service, page, list_id)
    if service.reading.parsed:
        cards = Highlighter(service.reading.parsed, service.vocab).cards(cards, exact)
    return {
        "cards": cards,
        "status": None,  # each card asks for it, and a name that is missing takes far longer to look up
        "first_related": next((card.key for card in cards if card.job.pk not in exact), ""),
        "total": service.total,
        "is_complete": service.is_complete,
        "first_position": page.first_position,
        "start": _address(request),
        "more": _address(request, after=page.cursor) if page.cursor else "",
    }


def _cards(service: JobSearchService, page: SearchPage, list_id: UUID | None) -> list[Card]:
    jobs, state, near = job_summaries([hit.id for hit in page.hits]), service.state, service.filters.near
    own_skills = {*service.requester.skill_ids, *service.requester.given_skills}
    shown, cards = [jobs[hit.id] for hit in page.hits if hit.id in jobs], []
    lacking = service.missing_skills(shown) if own_skills else [[] for _ in shown]
    for job, missing in zip(shown, lacking, strict=True):
        matched = job.split_skills(own_skills, service.vocab)[0] if own_skills else ()
        distance_km = near.distance_km(job.point) if near else None
        cards.append(card_of(job, state, list_id)._replace(matched=matched, missing=missing, distance_km=distance_km))
    return cards


def _controls(form: SearchForm, chosen: Chosen, service: JobSearchService) -> dict[str, Any]:
    """Links and the filter form spell out the filters that the query's words gave, so that each can be taken off."""
    reading, sort, counts = service.reading, form.cleaned_data["sort"], service.facets()
    kept = {"q": service.text, "sort": sort}
    typed = FilterPanel(form, chosen, kept, counts)
    if reading.filters:
        kept = kept | {"q": reading.words, _REWORDED: "1"}
    panel = FilterPanel(form, chosen | reading.filters, kept, counts)
    sorts = [(Link(str(_SORT_NAMES[name]), typed.address(sort=name)), name == service.sort) for name in service.sorts]
    context = {"q": service.text, "panel": panel, "carried": typed.chosen_pairs, "sorts": sorts}
    if reading.corrected:
        as_typed = typed.address(q=_as_typed(service.text, reading.corrected))
        context |= {"corrected": reading.corrected, "as_typed": as_typed}
    if not service.total and panel.chosen and reading.parsed:
        unfiltered = JobSearchService(service.requester, panel.kept["q"], {})
        context["unfiltered_total"] = unfiltered.total
    return context | {"words": reading.words}


def _as_typed(query: str, corrected: str) -> str:
    """With quotes round each word that was corrected, which keeps it as it is."""
    kept = tokens_of(corrected)
    return written([token if token in kept else Token(token.text, is_quoted=True) for token in tokens_of(query)])


def _address(request: HttpRequest, after: str = "") -> str:
    """Of the same search, from its start or from a cursor."""
    params = request.GET.copy()
    params.pop("page", None)
    params.setlist("after", [after] if after else [])
    return f"?{params.urlencode()}"


@require_safe
@cache_control(private=True, max_age=60)
def complete(request: HttpRequest) -> HttpResponse:
    try:
        found = completions(_query_rule(request.GET.get("q", "")), COMPLETIONS)
    except fields.Invalid as cause:
        return JsonResponse({"detail": f"q {cause}."}, status=400)
    return JsonResponse({"results": [{"text": each.text, "kind": _KIND_NAMES[each.kind]} for each in found]})
