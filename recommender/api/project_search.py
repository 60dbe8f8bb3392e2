"""The API's project search."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import schemas
from core.api.params import SearchParams
from core.api.views import paged
from projects.api import ProjectCollection
from projects.models import Project
from projects.records import PROJECTS, project_summary
from recommender.api.cursors import cursor_field, next_address, position_of
from recommender.serving.project_search import ProjectSearchService


class ProjectSearchParams(SearchParams):
    cursor = cursor_field()


_RESULT = schemas.record(PROJECTS, match=schemas.TEXT | {"enum": ["exact", "related"]})
_SEARCH = schemas.object_of(
    results=schemas.array(_RESULT),
    next=schemas.nullable(schemas.TEXT),
    total=schemas.COUNT,
    corrected=schemas.nullable(schemas.TEXT),
    marked=schemas.NAMES,
) | {"required": ["results", "next"]}


class Projects(ProjectCollection):
    @extend_schema(
        "search_projects",
        [ProjectSearchParams],
        summary="Search the public projects. Results have no circuits.",
        description="Without `q`, it lists them all by popularity, with only `results` and `next`.",
        responses=schemas.replies(_SEARCH),
    )
    def get(self, request: Request) -> Response:
        params, public = ProjectSearchParams.read(request.query_params), Project.objects.public()
        if not params["q"]:
            popular = public.most_popular()
            return paged(request, params, lambda start, stop: list(map(project_summary, popular[start:stop])))
        search = ProjectSearchService(params["q"], position_of(params), every_project=True)
        hits, cursor = search.page(params["limit"])
        projects = public.in_bulk([hit.id for hit in hits])
        results = [
            project_summary(projects[hit.id]) | {"match": "exact" if hit.is_exact else "related"}
            for hit in hits
            if hit.id in projects
        ]
        reply = {
            "results": results,
            "next": next_address(request, cursor),
            "total": search.total,
            "corrected": search.reading.corrected,
            "marked": search.matched_words(result["name"] for result in results),
        }
        return Response(reply)


urlpatterns = [path("projects/", Projects.as_view())]
