"""The API's job search, and its completions."""

from collections.abc import Mapping
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import schemas
from core.api.params import Choice, Flag, Params, SearchParams, Text, limit_field
from core.db.instances import in_order
from core.records import fields
from core.records.batch import Record
from jobs.api import INFERRED, FilterParams, JobCollection
from jobs.filters import JobFilters
from jobs.models import Job
from jobs.records import JOBS, job_records
from recommender.api.cursors import cursor_field, next_address, position_of
from recommender.serving.completions import KINDS, completions
from recommender.serving.job_search import SORTS, JobSearchService, SearchPage
from recommender.serving.users import Requester


class JobSearchParams(SearchParams, FilterParams):
    user = Text(fields.identifier, "Among equal matches, this user's skills, preferences and history decide.")
    sort = Choice(fields.choice(SORTS), "By default relevance, or without `q` the date.", choices=SORTS)
    cursor = cursor_field()
    log = Flag(fields.flag, "Record the search, and its results as shown.", default=True)


class CompletionParams(Params):
    q = Text(fields.line(fields.MAX_QUERY), "What has been typed so far.", default="")
    limit = limit_field(8)


def _enum(*values: str) -> schemas.Schema:
    return schemas.TEXT | {"enum": list(values)}


def _map_of(values: schemas.Schema) -> schemas.Schema:
    return {"type": "object", "additionalProperties": values}


_RESULT = schemas.record(
    JOBS,
    extracted_skills=schemas.NAMES,
    inferred=INFERRED,
    match=_enum("exact", "related"),
    distance_km=schemas.nullable(schemas.NUMBER),
)
_VALUE = {"oneOf": [schemas.TEXT, schemas.NUMBER]}
_SEARCH = schemas.object_of(
    results=schemas.array(_RESULT),
    next=schemas.nullable(schemas.TEXT),
    total=schemas.COUNT,
    facets=_map_of(schemas.array(schemas.object_of(value=_VALUE, count=schemas.COUNT))),
    corrected=schemas.nullable(schemas.TEXT),
    filters=_map_of(schemas.NAMES),
    words=schemas.TEXT,
    marked=schemas.NAMES,
    list=schemas.TEXT,
)
_COMPLETION = schemas.object_of(text=schemas.TEXT, kind=_enum(*KINDS))


class Jobs(JobCollection):
    @extend_schema("search_jobs", [JobSearchParams], summary="Search the open jobs", responses=schemas.replies(_SEARCH))
    def get(self, request: Request) -> Response:
        params = JobSearchParams.read(request.query_params)
        search = _service(params)
        if params["sort"] == "distance" and search.sort != "distance":
            raise ParseError("sort=distance needs near, with a place that is known.")
        page, total = (search.page(params["limit"]), search.total) if search.text else search.every_job(params["limit"])
        if params["log"]:
            search.record(page)
        facets = {
            name: [{"value": value, "count": count} for value, count in counts]
            for name, counts in search.facets().items()
        }
        results = _results(page, search.filters)
        reply = {
            "results": results,
            "next": next_address(request, page.cursor),
            "total": total,
            "facets": facets,
            "corrected": search.reading.corrected,
            "filters": search.reading.filters,
            "words": search.reading.words,
            "marked": search.matched_words(result["title"] for result in results),
            "list": page.id,
        }
        return Response(reply)


def _service(params: Mapping[str, Any]) -> JobSearchService:
    return JobSearchService(Requester.find(params["user"]), params["q"], params, params["sort"], position_of(params))


def _results(page: SearchPage, filters: JobFilters) -> list[Record]:
    jobs = in_order(Job, [hit.id for hit in page.hits])
    records = job_records(jobs)
    for hit, job, record in zip(page.hits, jobs, records, strict=True):
        record["workplace"], record["level"] = job.workplace_key, job.level_key
        record["match"] = "exact" if hit.is_exact else "related"
        record["distance_km"] = filters.near.distance_km(job.point) if filters.near else None
    return records


class Completions(APIView):
    @extend_schema(
        "complete_search",
        [CompletionParams],
        summary="Complete a job search as it is typed",
        responses=schemas.replies(schemas.object_of(results=schemas.array(_COMPLETION))),
    )
    def get(self, request: Request) -> Response:
        params = CompletionParams.read(request.query_params)
        found = completions(params["q"], params["limit"])
        return Response({"results": [{"text": text, "kind": kind} for text, kind, _ in found]})


urlpatterns = [path("jobs/", Jobs.as_view()), path("completions/", Completions.as_view())]
