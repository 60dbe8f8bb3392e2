"""The API's `recommendations/skills/`."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.params import Params, Text, limit_field, model_field, repeated
from core.records import fields
from jobs.models import MAX_LINE
from recommender.engine.skills.build import MODELS
from recommender.serving.skills import SkillService
from skills.profiles import profile_row

_NAME = fields.line(fields.MAX_NAME)
_RESULT = schemas.object_of(name=schemas.TEXT, score=schemas.NUMBER, reason=schemas.TEXT)
_REPLY = schemas.object_of(model=schemas.TEXT, results=schemas.array(_RESULT), unknown=schemas.NAMES)


class SuggestionParams(Params):
    skill = repeated(_NAME, "A skill that the person has picked, by name or alias.")
    skip = repeated(_NAME, "A suggestion that they passed over.")
    user = Text(fields.identifier, "A user whose skills count as picked.")
    title = Text(
        fields.line(MAX_LINE),
        "A job title, which gives a start before there are picks.",
        default="",
    )
    limit = limit_field(10)
    model = model_field(*MODELS)


class SuggestedSkills(APIView):
    @extend_schema(
        operation_id="suggested_skills",
        summary="Skills to add, given those picked and those passed over",
        description="Names that are not in the vocabulary are listed under `unknown`.",
        parameters=[SuggestionParams],
        responses=schemas.replies(_REPLY),
    )
    def get(self, request: Request) -> Response:
        params = SuggestionParams.read(request.query_params)
        service = SkillService(params["model"])
        picks, skips = params["skill"], params["skip"]
        ids = service.vocab.ids_of(picks + skips)
        profile = params["user"] and profile_row(params["user"])
        user_skills = profile[-1] if profile else []
        suggestions = service.suggest(
            picked=[ids[name] for name in picks if name in ids] + user_skills,
            skipped=[ids[name] for name in skips if name in ids],
            unknown=[name for name in picks if name not in ids],
            title=params["title"],
            limit=params["limit"],
        )
        results = [suggestion._asdict() for suggestion in suggestions]
        unknown = [name for name in dict.fromkeys(picks + skips) if name not in ids]
        return Response({"model": service.model, "results": results, "unknown": unknown})


urlpatterns = [path("recommendations/skills/", SuggestedSkills.as_view())]
