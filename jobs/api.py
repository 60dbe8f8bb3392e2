"""The API's `jobs/` and `events/`."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import schemas
from core.api.params import Number, PageParams, Params, Text, repeated, repeated_choice
from core.api.views import Collection, Single, collection_schema, list_schema, paged, single_schema
from core.records import fields
from core.records.batch import Record
from core.work import Level, Workplace
from jobs.events import EVENTS, event_records
from jobs.filters import DEFAULT_RADIUS_KM, seconds
from jobs.models import Event, Job
from jobs.places import fields as place_fields
from jobs.records import JOBS, delete_job, job_records

MAX_NEAR = 50
INFERRED = schemas.object_of(
    **dict.fromkeys(("workplace", "level", "country"), schemas.nullable(schemas.TEXT)),
    **dict.fromkeys(("latitude", "longitude"), schemas.nullable(schemas.NUMBER)),
)


class FilterParams(Params):
    location = repeated(fields.line(500), "Jobs whose location has these whole words.")
    category = repeated(fields.line(fields.MAX_NAME), "Jobs in this category.")
    employment_type = repeated(fields.line(fields.MAX_NAME), "Jobs of this type.")
    salary_min = Number(
        fields.amount,
        "Jobs whose stated range reaches this much, for the site's default period.",
        min_value=0,
    )
    near = repeated(place_fields.place, "Jobs within `radius_km` of this place, or of `LAT,LON`.", most=MAX_NEAR)
    radius_km = Number(
        place_fields.radius,
        f"The distance round `near`: {DEFAULT_RADIUS_KM:g} unless it is given.",
        min_value=0,
        max_value=place_fields.MAX_RADIUS_KM,
    )
    workplace = repeated_choice(Workplace.values, "Jobs with this workplace, stated or inferred.")
    level = repeated_choice(Level.values, "Jobs at this level, stated or inferred.")
    company = repeated(fields.line(500), "Jobs of the company with this whole name.")
    posted_after = Text(lambda text: seconds(fields.moment(text)), "Jobs posted at or after this ISO 8601 time or day.")


class EventParams(PageParams):
    user = Text(fields.identifier, "Only this user's events.")


@collection_schema(JOBS)
class JobCollection(Collection):
    """`recommender.api.search` adds GET, and routes it."""

    kind = JOBS


@single_schema(JOBS, "job", extracted_skills=schemas.NAMES, inferred=INFERRED)
class OneJob(Single):
    kind = JOBS
    queryset = Job.objects.existing()
    remove = staticmethod(delete_job)

    def show(self, found: Job) -> Record:
        return job_records([found])[0]


@collection_schema(EVENTS)
class Events(Collection):
    kind = EVENTS

    @list_schema("list_events", "List events, newest first", EventParams, schemas.record(EVENTS))
    def get(self, request: Request) -> Response:
        params = EventParams.read(request.query_params)
        events = Event.objects.select_related("user", "job").defer("job__description").order_by("-at", "-id")
        # An empty id is nobody's: a caller that lost it must not be given everyone's events.
        if "user" in request.query_params:
            events = events.filter(user__ref=params["user"] or "")
        return paged(request, params, lambda start, stop: event_records(events[start:stop]))


urlpatterns = [
    path("jobs/<path:id>/", OneJob.as_view()),
    path("events/", Events.as_view()),
]
