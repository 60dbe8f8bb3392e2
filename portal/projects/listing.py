"""The list of projects, and their search."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from core.records.fields import MAX_QUERY
from portal.paging import page_number, page_of
from portal.projects.cards import cards, matching_card
from projects.models import Project, ProjectQuerySet
from recommender.serving.cursors import SearchPosition
from recommender.serving.project_search import ProjectSearchService

PER_PAGE = 12
_TEMPLATE = "portal/projects/browse.html"


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    query, show = request.GET.get("q", "").replace("\0", " ").strip(), request.GET.get("show", "")
    if show in ("mine", "starred") and not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    context = {"query": query[:MAX_QUERY], "show": show, "max_query": MAX_QUERY}
    if len(query) > MAX_QUERY:
        return render(request, _TEMPLATE, context | {"is_too_long": True}, status=400)
    found = _searched(request, query, show) if query else _listed(request, show)
    return render(request, _TEMPLATE, context | found)


def _personal(request: HttpRequest, show: str) -> ProjectQuerySet | None:
    """The projects of a tab that is the user's own."""
    if show == "mine":
        return Project.objects.owned_by(request.user)
    if show == "starred":
        return Project.objects.readable_by(request.user).filter(starred__user=request.user.pk)
    return None


def _listed(request: HttpRequest, show: str) -> dict[str, Any]:
    personal = _personal(request, show)
    projects = Project.objects.listable() if personal is None else personal
    ordered = projects.newest_first() if show in ("new", "mine") else projects.most_popular()
    page, more_than = page_of(request, lambda count: list(ordered.ids()[:count]), PER_PAGE)
    return {"page": page, "more_than": more_than, "cards": cards(list(page))}


def _searched(request: HttpRequest, query: str, show: str) -> dict[str, Any]:
    personal, position = _personal(request, show), _position(request)
    search = ProjectSearchService(query, position, among=personal, every_project=personal is not None)
    hits, cursor = search.page(PER_PAGE, "date" if show == "new" else "relevance")
    exact = cards([hit.id for hit in hits if hit.is_exact])
    snippets = search.snippets([card.pk for card in exact])
    exact = [matching_card(card, snippets.get(card.pk, ())) for card in exact]
    related = cards([hit.id for hit in hits if not hit.is_exact])
    texts = [text for card in (*exact, *related) for text in (card.name, card.excerpt)]
    texts += [snippet.text for found in snippets.values() for snippet in found]
    return {
        "search": search,
        "cards": exact,
        "related": related,
        "terms": search.reading.terms_in(texts),
        "cursor": cursor,
        "is_later_page": position.offset > 0,
    }


def _position(request: HttpRequest) -> SearchPosition:
    try:
        return SearchPosition.of(request.GET.get("cursor"), (page_number(request) - 1) * PER_PAGE)
    except BadSignature:
        return SearchPosition()
