"""The API's `skills/`."""

from django.urls import path

from accounts.records.api import Collection, collection_schema
from skills.records import SKILLS


@collection_schema(SKILLS)
class Skills(Collection):
    kind = SKILLS


urlpatterns = [path("skills/", Skills.as_view())]
