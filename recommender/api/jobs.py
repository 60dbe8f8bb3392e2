"""The API's job lists, and skill gaps."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from django.core.signing import BadSignature
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.params import Flag, Text, limit_field, model_field, repeated
from core.records import fields
from jobs.api import FilterParams
from jobs.filters import JobFilters
from jobs.models import Job
from recommender.engine.jobs.build import MODELS
from recommender.serving.cursors import unpack_cursor
from recommender.serving.jobs import SIMILAR, JobService
from recommender.serving.users import Requester
from skills.preferences import MAX_TITLES

_RESULT = schemas.object_of(
    **dict.fromkeys(("id", "title", "company", "location", "reason"), schemas.TEXT),
    **dict.fromkeys(("salary_period", "currency", "url"), schemas.TEXT),
    **dict.fromkeys(("salary_min", "salary_max"), schemas.nullable(schemas.NUMBER)),
    employment_type=schemas.NAMES,
    posted_at=schemas.TEXT | {"format": "date-time"},
    attributes={"type": "object"},
    **dict.fromkeys(("workplace", "level"), schemas.nullable(schemas.TEXT)),
    distance_km=schemas.nullable(schemas.NUMBER),
    score=schemas.NUMBER,
    matched_skills=schemas.NAMES,
    missing_skills=schemas.NAMES,
    fits={"type": "boolean"},
    misses=schemas.NAMES,
)
_LIST = schemas.object_of(
    list=schemas.TEXT,
    model=schemas.TEXT,
    results=schemas.array(_RESULT),
    next=schemas.nullable(schemas.TEXT),
    unknown=schemas.NAMES,
)


class UserParams(FilterParams):
    user = Text(fields.identifier, "The user's id. An unknown one gets the list for a stranger.")
    skill = repeated(fields.line(fields.MAX_NAME), "A skill that the visitor has.")
    title = repeated(fields.line(fields.MAX_NAME), "A job that the visitor wants.")
    viewed = repeated(fields.identifier, "The id of a job that the visitor viewed, the latest last.")
    limit = limit_field(10)


class JobListParams(UserParams):
    log = Flag(fields.flag, "Record the list as shown.", default=True)
    cursor = Text(str, "From `next`. It stands for all the other parameters.")
    model = model_field(*MODELS)


class SimilarJobParams(JobListParams):
    job = Text(fields.identifier, "The job's id. It may be closed. Required, unless there is a cursor.")
    model = model_field(SIMILAR, *MODELS, help_text="Every model shares one method for similar jobs.")


def _list_schema(params: type[JobListParams], name: str, summary: str) -> Any:
    responses = schemas.replies(_LIST, 404)
    schema = extend_schema(name, parameters=[params], responses=responses, summary=summary)
    return extend_schema_view(get=schema)


@_list_schema(JobListParams, "recommend_jobs", "Jobs for a user or visitor")
class JobsForUser(APIView):
    params = JobListParams

    def get(self, request: Request) -> Response:
        params = self.params.read(request.query_params)
        shown: list[int] = []
        if params["cursor"]:
            shown, params = self._read_cursor(params["cursor"])
        seed = _job_id(params["job"]) if "job" in params else None
        service = _service(params, model=params["model"], seed_job=seed, shown=shown, log=params["log"])
        page = service.page(params["limit"], params)
        next_page = f"{request.path}?{urlencode({'cursor': page.cursor})}" if page.cursor else None
        results = [result.as_record() for result in page.results]
        reply = {"list": page.id, "model": service.model, "results": results, "next": next_page}
        return Response(reply | {"unknown": service.requester.unknown_skills})

    def _read_cursor(self, cursor: str) -> tuple[list[int], dict[str, Any]]:
        with suppress(BadSignature):
            shown, params = unpack_cursor(cursor)
            if isinstance(params, dict) and params.keys() == self.params.names():
                return shown, params
        raise ParseError("cursor is not one that this list gave. Follow `next` exactly as it is.")


@_list_schema(SimilarJobParams, "similar_jobs", "Jobs like one job")
class SimilarJobs(JobsForUser):
    params = SimilarJobParams


def _service(params: Mapping[str, Any], **options: Any) -> JobService:
    if len(params["title"]) > MAX_TITLES:
        raise ParseError(f"title may be given up to {MAX_TITLES} times.")
    requester = Requester.find(params["user"], params["skill"], params["viewed"], params["title"])
    return JobService(requester, filters=JobFilters.of(params), **options)


def _job_id(ref: str | None) -> int:
    if not ref:
        raise ParseError("job is required.")
    if job_id := Job.objects.existing().filter(ref=ref).ids().first():
        return job_id
    raise NotFound(f"There is no job with the id {fields.quoted(ref)}.")


class SkillGaps(APIView):
    @extend_schema(
        operation_id="skills_that_open_doors",
        summary="Missing skills that would make the most open jobs a good match",
        parameters=[UserParams],
        responses=schemas.replies(schemas.NAME_COUNTS),
    )
    def get(self, request: Request) -> Response:
        params = UserParams.read(request.query_params)
        gaps = _service(params).skill_gaps(params["limit"])
        return Response({"results": [{"name": gap.name, "count": gap.jobs} for gap in gaps]})


urlpatterns = [
    path("recommendations/jobs/", JobsForUser.as_view()),
    path("recommendations/similar-jobs/", SimilarJobs.as_view()),
    path("recommendations/doors/", SkillGaps.as_view()),
]
