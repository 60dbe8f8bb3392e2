"""The API's job lists, and skills that open doors."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import urlencode

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.params import Flag, Text, limit_field, model_field, repeated
from core.db import sql
from core.records import fields
from jobs.api import FilterParams, filters_from
from jobs.models import Job
from recommender.engine.jobs.build import MODELS
from recommender.serving.cursors import BadCursor, pack_cursor, unpack_cursor
from recommender.serving.jobs import SIMILAR, doors, jobs_for, result_record
from recommender.serving.users import Requester, requesters_where
from skills import vocabulary

_RESULT = schemas.object_of(
    **dict.fromkeys(("id", "title", "company", "location", "reason"), schemas.TEXT),
    score=schemas.NUMBER,
    matched_skills=schemas.NAMES,
    missing_skills=schemas.NAMES,
)
_LIST = schemas.object_of(
    list=schemas.TEXT, model=schemas.TEXT, results=schemas.array(_RESULT), next=schemas.nullable(schemas.TEXT)
)


def _requester(params: Mapping[str, Any]) -> Requester:
    users = requesters_where("ref = %s", [params["user"]]) if params["user"] else []
    entries = filter(None, map(vocabulary.current().find, params["skill"])) if params["skill"] else ()
    jobs = dict(sql.rows_in("SELECT ref, id FROM jobs_job WHERE ref IN ({})", params["viewed"]))
    viewed = [jobs[ref] for ref in params["viewed"] if ref in jobs]
    skills = {entry.id: entry.name for entry in entries}
    return replace(users[0] if users else Requester(), given_skills=skills, viewed=viewed)


class UserParams(FilterParams):
    user = Text(fields.identifier, "The user's id. An unknown one gets the list for a stranger.")
    skill = repeated(fields.line(fields.MAX_NAME), "A skill that the visitor has.")
    viewed = repeated(fields.identifier, "The id of a job that the visitor viewed, the latest last.")
    limit = limit_field(10)


class JobListParams(UserParams):
    log = Flag(fields.flag, "Record the list as shown.", default=True)
    cursor = Text(str, "From `next`. It stands for all the other parameters.")
    model = model_field(*MODELS)


class SimilarJobParams(JobListParams):
    job = Text(fields.identifier, "The job's id. It may be closed. Required, unless there is a cursor.")
    model = model_field(SIMILAR, *MODELS, help_text="Every model shares one method for similar jobs.")


class _JobList(APIView):
    params: ClassVar[type[JobListParams]]

    def subject(self, params: Mapping[str, Any]) -> int | None:
        return None

    def get(self, request: Request) -> Response:
        params = self.params.read(request.query_params)
        shown: list[int] = []
        if params["cursor"]:
            shown, params = self._continued(params["cursor"])
        found = jobs_for(
            _requester(params),
            like=self.subject(params),
            filters=filters_from(params),
            limit=params["limit"],
            model=params["model"],
            log=params["log"],
            shown=shown,
        )
        following = f"{request.path}?{urlencode({'cursor': pack_cursor(found.shown, params)})}" if found.more else None
        results = [result_record(listed) for listed in found.results]
        return Response({"list": found.id, "model": found.model, "results": results, "next": following})

    def _continued(self, cursor: str) -> tuple[list[int], dict[str, Any]]:
        try:
            shown, params = unpack_cursor(cursor)
        except BadCursor:
            params = None
        if not isinstance(params, dict) or params.keys() != self.params.names():
            raise ParseError("cursor is not one that this list gave. Follow `next` exactly as it is.")
        return shown, params


class JobsForUser(_JobList):
    params = JobListParams


class SimilarJobs(_JobList):
    params = SimilarJobParams

    def subject(self, params: Mapping[str, Any]) -> int:
        if not params["job"]:
            raise ParseError("job is required.")
        job = Job.objects.existing().filter(ref=params["job"]).values_list("pk", flat=True).first()
        if job is None:
            raise NotFound(f"There is no job with the id {fields.quoted(params['job'])}.")
        return job


for _view, _name, _summary in (
    (JobsForUser, "recommend_jobs", "Jobs for a user or visitor"),
    (SimilarJobs, "similar_jobs", "Jobs like one job"),
):
    extend_schema_view(
        get=extend_schema(
            operation_id=_name,
            summary=_summary,
            parameters=[_view.params],
            responses=schemas.replies(_LIST, 404),
        )
    )(_view)


class Doors(APIView):
    @extend_schema(
        operation_id="skills_that_open_doors",
        summary="Missing skills that would make the most open jobs a good match",
        parameters=[UserParams],
        responses=schemas.replies(
            schemas.object_of(results=schemas.array(schemas.object_of(name=schemas.TEXT, count=schemas.COUNT)))
        ),
    )
    def get(self, request: Request) -> Response:
        params = UserParams.read(request.query_params)
        found = doors(_requester(params), params["limit"], filters_from(params))
        return Response({"results": [{"name": door.name, "count": door.jobs} for door in found]})


urlpatterns = [
    path("recommendations/jobs/", JobsForUser.as_view()),
    path("recommendations/similar-jobs/", SimilarJobs.as_view()),
    path("recommendations/doors/", Doors.as_view()),
]
