"""The API's `recommendations/projects/`."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.json import object_in
from core.api.params import Params, Text, limit_field, model_field
from core.records import fields
from core.records.batch import RecordValidator
from projects.records import DRAFTS
from recommender.engine.projects.build import MODELS
from recommender.serving.projects import similar_projects, similar_to_draft

_RESULT = schemas.object_of(id=schemas.TEXT, name=schemas.TEXT, score=schemas.NUMBER, reason=schemas.TEXT)
_REPLY = schemas.object_of(model=schemas.TEXT, results=schemas.array(_RESULT))


class DraftParams(Params):
    limit = limit_field(10)
    model = model_field(*MODELS)


class SimilarProjectParams(DraftParams):
    project = Text(fields.identifier, "The project to find others like.", required=True)


class SimilarProjects(APIView):
    @extend_schema(
        operation_id="similar_projects",
        summary="Projects like a stored one",
        parameters=[SimilarProjectParams],
        responses=schemas.replies(_REPLY, 404),
    )
    def get(self, request: Request) -> Response:
        params = SimilarProjectParams.read(request.query_params)
        similar = similar_projects(params["project"], limit=params["limit"], model=params["model"])
        if similar is None:
            raise NotFound(f"There is no project with the id {fields.quoted(params['project'])}.")
        return Response(similar.as_json())

    @extend_schema(
        operation_id="similar_to_draft",
        summary="Projects like an unsaved draft",
        description="Nothing is stored. `limit` and `model` may be in the body instead.",
        parameters=[DraftParams],
        request={"application/json": schemas.record(DRAFTS)},
        responses=schemas.replies(_REPLY, 413, 415),
    )
    def post(self, request: Request) -> Response:
        draft, query = object_in(request), request.query_params.copy()
        for name in ("limit", "model"):
            if (value := draft.get(name)) is not None:
                query.appendlist(name, value if isinstance(value, str) else fields.quoted(value))
        params = DraftParams.read(query)
        validator = RecordValidator(DRAFTS)
        drafts = validator.validate([(0, draft)])
        if not drafts:
            raise ParseError("; ".join(f"{name} {cause}" for _, name, cause in validator.errors) + ".")
        return Response(similar_to_draft(drafts[0], **params).as_json())


urlpatterns = [path("recommendations/projects/", SimilarProjects.as_view())]
