from django.urls import path

from portal.projects import browsing, editing, listing

# An id may hold slashes, so each action has a prefix of its own.
urlpatterns = [
    path("projects/", listing.browse, name="projects"),
    path("projects/<path:ref>/", browsing.project_page, name="project"),
    path("project-file/<path:ref>/", browsing.download, name="project-file"),
    path("star-project/<path:ref>/", browsing.star, name="project-star"),
    path("new-project/", editing.edit, name="project-new"),
    path("edit-project/<path:ref>/", editing.edit, name="project-edit"),
    path("delete-project/<path:ref>/", editing.delete, name="project-delete"),
]
