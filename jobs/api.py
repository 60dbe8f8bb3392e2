"""The API's `jobs/` and `events/`."""

from collections.abc import Mapping
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import schemas
from core.api.params import Param, documented, read_params
from core.api.views import PAGE_PARAMS, QUERY, Collection, Single, collection_schema, paged, single_schema
from core.records import fields
from core.records.batch import Record
from jobs.events import EVENTS, event_records
from jobs.filters import JobFilters
from jobs.models import Event, Job
from jobs.records import JOBS, delete_job, job_records
from jobs.search import search_jobs

FILTER_PARAMS = {
    "location": Param(fields.line(500), "Jobs whose location has these whole words.", many=True),
    "category": Param(fields.line(fields.MAX_NAME), "Jobs in this category.", many=True),
    "employment_type": Param(fields.line(fields.MAX_NAME), "Jobs of this type.", many=True),
    "salary_min": Param(
        fields.amount,
        "Jobs whose stated range reaches this much, for the site's default period.",
        schema={"type": "number", "minimum": 0},
    ),
}
_JOB_PARAMS = {"q": QUERY, **FILTER_PARAMS, **PAGE_PARAMS}
_EVENT_PARAMS = {"user": Param(fields.identifier, "Only this user's events."), **PAGE_PARAMS}


def filters_from(params: Mapping[str, Any]) -> JobFilters:
    return JobFilters.of(**{name: params[name] for name in FILTER_PARAMS})


@collection_schema(JOBS)
class Jobs(Collection):
    kind = JOBS

    @extend_schema(
        operation_id="search_jobs",
        summary="Search the open jobs",
        parameters=documented(_JOB_PARAMS),
        responses=schemas.replies(schemas.page(schemas.record(JOBS, extracted_skills=schemas.NAMES))),
    )
    def get(self, request: Request) -> Response:
        params = read_params(request.query_params, _JOB_PARAMS)
        among = Job.objects.open().filter(filters_from(params).condition())

        def found(start: int, stop: int) -> list[Record]:
            return job_records(Job.objects.in_order(search_jobs(params["q"], among, stop)[start:]))

        return paged(request, params, found)


@single_schema(JOBS, "job", extracted_skills=schemas.NAMES)
class OneJob(Single):
    kind = JOBS

    def find(self, ref: str) -> Job | None:
        return Job.objects.existing().filter(ref=ref).first()

    def show(self, found: Job) -> Record:
        return job_records([found])[0]

    def remove(self, found: Job) -> None:
        delete_job(found)


@collection_schema(EVENTS)
class Events(Collection):
    kind = EVENTS

    @extend_schema(
        operation_id="list_events",
        summary="List events, newest first",
        parameters=documented(_EVENT_PARAMS),
        responses=schemas.replies(schemas.page(schemas.record(EVENTS))),
    )
    def get(self, request: Request) -> Response:
        params = read_params(request.query_params, _EVENT_PARAMS)
        events = Event.objects.select_related("user", "job").defer("job__description").order_by("-at", "-id")
        # An empty id is nobody's: a caller that lost it must not be given everyone's events.
        if "user" in request.query_params:
            events = events.filter(user__ref=params["user"] or "")
        return paged(request, params, lambda start, stop: event_records(events[start:stop]))


urlpatterns = [
    path("jobs/", Jobs.as_view()),
    path("jobs/<path:id>/", OneJob.as_view()),
    path("events/", Events.as_view()),
]
