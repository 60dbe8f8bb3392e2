"""Recording views and searches, and the list that led to a job."""

from uuid import UUID

from django.http import HttpRequest

from core.records import fields
from jobs.events import record_event
from jobs.models import Event, Job
from portal.interest import is_a_person, is_a_reload
from portal.skills.profile import VisitorProfile
from portal.visitors import user_of


def list_id_of(request: HttpRequest) -> UUID | None:
    """Links to a job carry their list's id in the address, and the job's forms pass it on."""
    return fields.list_id(request.POST.get("list") or request.GET.get("list", ""))


def record_interest(request: HttpRequest, kind: Event.Kind, job: Job | None = None, query: str = "") -> None:
    if not is_a_person(request) or is_a_reload(request):
        return
    user = user_of(request)
    if user and user.personalise:
        record_event(user, kind, job, query=query, list_id=list_id_of(request))
    elif job and not user:
        VisitorProfile(request.session).saw(job.pk)
