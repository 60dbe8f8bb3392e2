"""A user's saved jobs, applications and hidden jobs."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from jobs.models import Event, Job
from portal.jobs.cards import card_of
from portal.visitors import signed_in
from recommender.serving.users import job_state

PAGE_SIZE = 20


@require_safe
@never_cache
@signed_in
def my_jobs(request: HttpRequest, user: User, tab: str) -> HttpResponse:
    state = job_state(user.pk)
    deleted = set(user.events.filter(job__status=Job.Status.DELETED).values_list("job", flat=True))
    tabs = {
        "saved": [pk for pk in state.saved if pk not in deleted],
        "applied": list(state.applied),
        "hidden": [pk for pk in state.dismissed if pk not in deleted],
    }
    page = Paginator(tabs[tab][::-1], PAGE_SIZE).get_page(request.GET.get("page"))
    jobs = Job.objects.defer("description").in_order(list(page))
    applications = user.events.filter(kind=Event.Kind.APPLY, job__in=list(page)).select_related("delivery")
    by_job = {application.job_id: application for application in applications}
    context = {
        "shelf": tab,
        "counts": {name: len(ids) for name, ids in tabs.items()},
        "page": page,
        "rows": [(card_of(job, state), by_job.get(job.pk), job.pk in state.hired) for job in jobs],
    }
    return render(request, "portal/jobs/mine.html", context)
