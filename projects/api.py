"""The API's `projects/`."""

from django.urls import path

from core.api.views import Collection, Single, collection_schema, single_schema
from projects.models import Project
from projects.records import PROJECTS, delete_projects, project_record


@collection_schema(PROJECTS)
class ProjectCollection(Collection):
    """`recommender.api.project_search` adds GET, and routes it."""

    kind = PROJECTS


@single_schema(PROJECTS, "project")
class OneProject(Single):
    kind = PROJECTS
    queryset = Project.objects.all()
    show = staticmethod(project_record)

    def remove(self, found: Project) -> None:
        delete_projects(Project.objects.filter(pk=found.pk))


urlpatterns = [path("projects/<path:id>/", OneProject.as_view())]
