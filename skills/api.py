"""The API's `skills/`."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import schemas
from core.api.params import SearchParams
from core.api.views import Collection, collection_schema, list_schema, paged
from core.records.batch import Record
from skills import vocabulary
from skills.records import SKILLS
from skills.search import search_skills


@collection_schema(SKILLS)
class Skills(Collection):
    kind = SKILLS

    @list_schema("search_skills", "Search the skills, or list all, oldest first", SearchParams, schemas.record(SKILLS))
    def get(self, request: Request) -> Response:
        params = SearchParams.read(request.query_params)
        vocab = vocabulary.current()

        def fetch(start: int, stop: int) -> list[Record]:
            found = search_skills(params["q"], stop, vocab) if params["q"] else list(vocab.entries.values())
            return [
                {"name": entry.name, "aliases": vocab.aliases.get(entry.id, []), "category": entry.category}
                for entry in found[start:stop]
            ]

        return paged(request, params, fetch)


urlpatterns = [path("skills/", Skills.as_view())]
