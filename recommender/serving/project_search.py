"""Project searches: of the public projects, or of some that only the asker may see."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from core import revisions
from projects.candidates import candidates
from projects.models import ProjectQuerySet
from projects.rows import content_by_id
from recommender.datasets.projects import documents
from recommender.engine.projects.search.reading import Reading, substrings
from recommender.engine.projects.search.searcher import ProjectSearch, ProjectSearcher, Sort
from recommender.engine.projects.search.snippets import Snippet, snippets
from recommender.engine.search.paging import Hit
from recommender.serving.cursors import SearchPosition
from recommender.serving.project_overlay import current_overlay, searcher_of
from recommender.serving.synonyms import site_project_synonyms
from text.search_words import matching_spans

FIRST_PAGE = SearchPosition()
MAX_AMONG = 500  # of a given set of projects, so many are indexed for a request
CANDIDATES = 200  # of the changes past the overlay's cap


class ProjectPage(NamedTuple):
    hits: list[Hit]
    cursor: str  # for the next page, if there is one


class ProjectSearchService:
    """Answers one search of the public projects, or of those `among`.

    A design takes one place, unless `every_project` asks for copies and placeholders too.
    """

    def __init__(
        self,
        text: str,
        position: SearchPosition = FIRST_PAGE,
        *,
        among: ProjectQuerySet | None = None,
        every_project: bool = False,
    ) -> None:
        self._text, self._position = text, position
        revs = revisions.current()
        self._synonyms = site_project_synonyms(revs)
        self.is_complete = True  # False if only some projects were looked at, so that `total` may be too low
        if among is not None:
            searcher = self._searcher_among(among)
        elif (overlay := current_overlay(revs)).fresh is None:
            searcher = overlay.searcher_with(self._candidates(overlay.changed, CANDIDATES))
        else:
            searcher = overlay.searcher
        self.reading = Reading.of(text, searcher.index, self._synonyms)
        self._search = ProjectSearch(searcher, self.reading.parsed, every_project=every_project)

    def _searcher_among(self, among: ProjectQuerySet) -> ProjectSearcher:
        ids = list(among.ids()[: MAX_AMONG + 1])
        return searcher_of(ids if len(ids) <= MAX_AMONG else self._candidates(among, MAX_AMONG))

    def _candidates(self, among: ProjectQuerySet, limit: int) -> set[int]:
        """Those that were shown come too, so that the query is read as it was on earlier pages."""
        self.is_complete = False
        shown, words = self._position.shown, substrings(self._text, self._synonyms)
        return candidates(among.exclude(pk__in=shown), words, limit).union(among.filter(pk__in=shown).ids())

    @property
    def total(self) -> int:
        """Of the exact matches."""
        return self._search.total

    def page(self, limit: int, sort: Sort = "relevance") -> ProjectPage:
        shown, after, _, skip, order = self._position
        # One more shows whether there is another page.
        hits = self._search.page(sort, skip + limit + 1, after if order == sort else None, shown)[skip:]
        return ProjectPage(hits[:limit], self._position.following(hits[:limit], sort) if len(hits) > limit else "")

    def snippets(self, ids: Collection[int]) -> dict[int, list[Snippet]]:
        """By project: where it matches, besides its name."""
        clauses = self.reading.parsed.required
        return {project.id or 0: snippets(project, clauses) for project in documents(content_by_id(ids))}

    def matched_words(self, texts: Iterable[str]) -> list[str]:
        """The words of those texts that match the query, as they are written there."""
        texts = list(texts)
        terms = self.reading.terms_in(texts)
        return list(dict.fromkeys(text[start:stop] for text in texts for start, stop in matching_spans(text, terms)))
