from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import TemplateView

from portal.home import home

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home, name="home"),
    path("privacy/", TemplateView.as_view(template_name="portal/privacy.html"), name="privacy"),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain")),
    path("accounts/", include("portal.accounts.urls")),
]
if "jobs" in settings.KINDRED_FEATURES:
    urlpatterns += [path("onboarding/", include("portal.skills.urls")), path("", include("portal.jobs.urls"))]
if "projects" in settings.KINDRED_FEATURES:
    urlpatterns.append(path("", include("portal.projects.urls")))
