from django.conf import settings
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from config.admin_menu import hide_disabled_features
from core.api.errors import NoSuchEndpoint
from ops.metrics import Metrics

admin.autodiscover()
hide_disabled_features(admin.site)

api: list[URLPattern | URLResolver] = [path("", include("skills.users_api"))]
if "jobs" in settings.KINDRED_FEATURES:
    api += [
        path("", include("skills.api")),
        path("", include("recommender.api.extraction")),
        path("", include("recommender.api.skills")),
        path("", include("jobs.api")),
        path("", include("recommender.api.search")),
        path("", include("recommender.api.jobs")),
    ]

if "projects" in settings.KINDRED_FEATURES:
    api += [
        path("", include("projects.api")),
        path("", include("recommender.api.project_search")),
        path("", include("recommender.api.projects")),
    ]

urlpatterns = [
    path("metrics", Metrics.as_view()),
    path("api/v1/", include(api)),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerView.as_view(url_name="schema"), name="api-docs"),
    re_path("^api/v1/", NoSuchEndpoint.as_view()),
    path("admin/", admin.site.urls),
]
if "pages" in settings.KINDRED_FEATURES:
    urlpatterns.append(path("", include("portal.urls")))

handler400 = "config.errors.bad_request"
handler500 = "config.errors.server_error"
