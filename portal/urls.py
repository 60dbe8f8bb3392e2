from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import TemplateView

urlpatterns: list[URLPattern | URLResolver] = [
    path("", TemplateView.as_view(template_name="base.html"), name="home"),
    path("accounts/", include("allauth.urls")),
]
if "projects" in settings.KINDRED_FEATURES:
    pass
