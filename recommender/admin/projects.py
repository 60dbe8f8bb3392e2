"""The projects' admin, with its search."""

from django.contrib import admin
from django.db.models import Q

from projects.admin import ProjectRecordAdmin
from projects.models import Project

MAX_SEARCH_RESULTS = 1_000  # of the public projects, and again of the others


@admin.register(Project)
class ProjectAdmin(ProjectRecordAdmin):
    def search_condition(self, term: str) -> Q:
        # Imported on first use, so that the admin loads without NumPy.
        from recommender.serving.project_search import ProjectSearchService

        found = []
        for among in (None, Project.objects.not_public()):
            hits = ProjectSearchService(term, among=among, every_project=True).page(MAX_SEARCH_RESULTS).hits
            found += [hit.id for hit in hits if hit.is_exact]
        return Q(pk__in=found) | Q(ref=term) | Q(author=term)
