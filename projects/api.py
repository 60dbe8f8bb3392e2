"""The API's `projects/`."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import schemas
from core.api.params import SearchParams
from core.api.views import Collection, Single, collection_schema, list_schema, paged, single_schema
from projects.models import Project
from projects.records import PROJECTS, delete_projects, project_record, project_summary
from projects.search import search_projects


@collection_schema(PROJECTS)
class Projects(Collection):
    kind = PROJECTS

    @list_schema(
        "search_projects",
        "Search the public projects. Results have no circuits.",
        SearchParams,
        schemas.record(PROJECTS),
    )
    def get(self, request: Request) -> Response:
        params = SearchParams.read(request.query_params)
        found = search_projects(params["q"], Project.objects.public())
        return paged(request, params, lambda start, stop: list(map(project_summary, found[start:stop])))


@single_schema(PROJECTS, "project")
class OneProject(Single):
    kind = PROJECTS
    queryset = Project.objects.all()
    show = staticmethod(project_record)

    def remove(self, found: Project) -> None:
        delete_projects(Project.objects.filter(pk=found.pk))


urlpatterns = [path("projects/", Projects.as_view()), path("projects/<path:id>/", OneProject.as_view())]
