"""The API's `recommendations/skills/`."""

from collections.abc import Sequence

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.params import Param, documented, limit_param, model_param, read_params
from core.db import sql
from core.records import fields
from core.records.text import fold
from jobs.models import MAX_LINE
from recommender.engine.skills.build import MODELS
from recommender.serving.skills import Suggester
from skills.vocabulary import Vocabulary, ids_by_key

_NAME = fields.line(fields.MAX_NAME)
_PARAMS = {
    "skill": Param(_NAME, "A skill that the person has picked, by name or alias.", many=True),
    "skip": Param(_NAME, "A suggestion that they passed over.", many=True),
    "user": Param(fields.identifier, "A user whose skills count as picked."),
    "title": Param(fields.line(MAX_LINE), "A job title, which gives a start before there are picks.", ""),
    "limit": limit_param(10),
    "model": model_param(list(MODELS)),
}
_RESULT = schemas.object_of(name=schemas.TEXT, score=schemas.NUMBER, reason=schemas.TEXT)
_REPLY = schemas.object_of(model=schemas.TEXT, results=schemas.array(_RESULT), unknown=schemas.NAMES)


class SuggestedSkills(APIView):
    @extend_schema(
        operation_id="suggested_skills",
        summary="Skills to add, given those picked and those passed over",
        description="Names that are not in the vocabulary are listed under `unknown`.",
        parameters=documented(_PARAMS),
        responses=schemas.replies(_REPLY),
    )
    def get(self, request: Request) -> Response:
        params = read_params(request.query_params, _PARAMS)
        suggester = Suggester(params["model"])
        ids = _ids_by_name(params["skill"] + params["skip"], suggester.words)
        suggestions = suggester.suggest(
            picked=[ids[name] for name in params["skill"] if name in ids] + _held_by(params["user"]),
            skipped=[ids[name] for name in params["skip"] if name in ids],
            unknown=[name for name in params["skill"] if name not in ids],
            title=params["title"],
            limit=params["limit"],
        )
        return Response(
            {
                "model": suggester.model,
                "results": [{"name": name, "score": score, "reason": reason} for _, name, score, reason in suggestions],
                "unknown": [name for name in dict.fromkeys(params["skill"] + params["skip"]) if name not in ids],
            }
        )


def _ids_by_name(names: Sequence[str], words: Vocabulary) -> dict[str, int]:
    """Of any status, since a pending or hidden skill still counts for whoever names it."""
    keys = {name: fold(name) for name in names}
    unlisted = ids_by_key({key for key in keys.values() if key not in words.by_key})
    return {name: skill for name, key in keys.items() if (skill := words.by_key.get(key) or unlisted.get(key))}


def _held_by(ref: str | None) -> list[int]:
    query = "SELECT h.skill_id FROM skills_userskill h JOIN accounts_user u ON u.id = h.user_id WHERE u.ref = %s"
    return [skill for (skill,) in sql.rows(query, [ref])] if ref else []


urlpatterns = [path("recommendations/skills/", SuggestedSkills.as_view())]
