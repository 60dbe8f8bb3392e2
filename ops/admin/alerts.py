"""What is wrong with the instance, in plain words, for the top of the dashboard."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Max
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import heartbeat, incidents, outbox
from core.models import Incident
from ingest.sources.health import problem_of
from ingest.sources.models import JobSource
from jobs.models import Event, Job
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Build, Recommender
from recommender.experiments.attribution import WINDOW
from recommender.experiments.figures import total
from recommender.experiments.models import DailyFigure, Experiment
from recommender.experiments.report import Report
from recommender.experiments.statistics import SampleRatio
from skills.models import Skill

# A site that sends its events once a night is quiet for a day at a time.
EVENT_TIMEOUT = timedelta(hours=36)
# So many recommendations without one view are not chance.
MIN_UNCREDITED = 5000
STOPPED_ARM_PERIOD = timedelta(days=7)


class Alert(NamedTuple):
    title: str
    detail: str
    url: str = ""


def _worker() -> Iterator[Alert]:
    seen = heartbeat.last_seen()
    detail = _("Builds, uploads and these figures wait for one. Run “kindred serve”, or a worker and a scheduler.")
    if seen is None:
        yield Alert(_("No worker has been seen."), detail)
    elif heartbeat.is_silent():
        yield Alert(_("The worker has been silent for %s.") % timesince(seen), detail)


def _incidents() -> Iterator[Alert]:
    recent = incidents.recent().exclude(kind=Incident.Kind.ENCODER)
    alike = recent.values("kind", "subject").annotate(count=Count("pk"), latest=Max("pk"))
    counts = dict(alike.values_list("latest", "count"))
    for incident in Incident.objects.filter(pk__in=counts).order_by("-pk"):
        facts = {"ago": timesince(incident.at), "host": incident.host, "count": counts[incident.pk]}
        when = ngettext(
            "That was %(ago)s ago, on %(host)s.",
            "That was %(ago)s ago, on %(host)s. It has happened %(count)d times in the last day.",
            counts[incident.pk],
        )
        yield Alert(str(incident), f"{incident.detail} {when % facts}")


def _encoder() -> Iterator[Alert]:
    """A failure stands until a build has had the encoder, and a live build that lacks it until it is replaced."""
    if not settings.KINDRED_ENCODER:
        return
    sites = Recommender.objects.filter(name__in=enabled_recommenders(), live__summary__has_key="encoder")
    builds = list(sites.values_list("live__summary", "live__finished_at"))
    successes = [finished_at for summary, finished_at in builds if summary["encoder"] and finished_at]
    failure = incidents.recent().filter(kind=Incident.Kind.ENCODER).order_by("pk").last()
    if failure and not any(failure.at < finished_at for finished_at in successes):
        facts = {"ago": timesince(failure.at), "host": failure.host}
        advice = _("That was %(ago)s ago, on %(host)s. Later builds try again. To do without, set KINDRED_ENCODER=off.")
        yield Alert(str(failure), f"{failure.detail} {advice % facts}")
    elif len(successes) < len(builds):
        detail = _("It goes by words alone, and not by meaning, until it is rebuilt.")
        yield Alert(_("A live build was made without the encoder."), detail)


def _mail() -> Iterator[Alert]:
    if error := outbox.latest_error():
        detail = _("It will be tried again. Check EMAIL_URL and the mail server. The last attempt gave: %s")
        yield Alert(_("Mail is not going out."), detail % error)


def _builds() -> Iterator[Alert]:
    for site in Recommender.objects.filter(name__in=enabled_recommenders()).select_related("live").order_by("name"):
        latest = site.builds().exclude(status=Build.Status.RUNNING).first()
        if latest and latest.status == Build.Status.FAILED:
            yield Alert(_("The last %s build failed.") % site.name, latest.error)
        if site.live and site.live.error:
            yield Alert(_("The live %s build cannot be read.") % site.name, site.live.error)
        if site.pinned:
            yield Alert(_("The %s build was rolled back.") % site.name, _("New builds wait until it is released."))


def _events() -> Iterator[Alert]:
    now = timezone.now()
    latest = Event.objects.aggregate(at=Max("at"))["at"]
    detail = _("The job models learn from views and applications. Check what sends them.")
    if latest is None:
        yield Alert(_("No events have arrived yet."), detail)
    elif latest < now - EVENT_TIMEOUT:
        yield Alert(_("Events have stopped: the latest is %s old.") % timesince(latest), detail)


def _credits() -> Iterator[Alert]:
    recent = DailyFigure.objects.filter(day__gte=timezone.localdate() - WINDOW, kind="personal")
    funnel = total(recent)
    if funnel.shown >= MIN_UNCREDITED and not funnel.views and not funnel.applications:
        detail = _("Send each view and application with the “list” id that came with the recommendation.")
        yield Alert(_("Lists are shown, but no event names one."), detail)


def _jobs() -> Iterator[Alert]:
    if not Job.objects.open().exists():
        yield Alert(
            _("No job is open."),
            _("There is nothing to recommend. Add a source, upload jobs, or send them by the API."),
        )


def _sources() -> Iterator[Alert]:
    for source in JobSource.objects.order_by("name"):
        if problem := problem_of(source):
            yield Alert(problem.title, problem.detail, source.get_admin_url())


def _vocabulary() -> Iterator[Alert]:
    if not Skill.objects.active().exists():
        detail = _("No skill can be suggested or found in a job. Run “kindred ingest skills --starter”.")
        yield Alert(_("The vocabulary is empty."), detail)


def _experiments() -> Iterator[Alert]:
    since = timezone.now() - STOPPED_ARM_PERIOD
    for experiment in Experiment.objects.running() | Experiment.objects.filter(ended_at__gt=since):
        report = Report.of(experiment)
        url = reverse("admin:experiments_experiment_report", args=[experiment.pk])
        running = experiment.status == Experiment.Status.RUNNING
        if running and report.sample_ratio == SampleRatio.MISMATCH:
            yield Alert(_("The experiment “%s” is unsound.") % experiment, report.headline, url)
        for arm in (result.arm for result in report.results):
            if arm.stopped_at and arm.stopped_at > since:
                yield Alert(_("The arm “%s” was stopped.") % arm, _("It was clearly hurting applications."), url)
            elif running and arm.error and not arm.stopped_at:
                yield Alert(_("The arm “%s” is on an old build: its last one failed.") % arm, arm.error, url)


def alerts_for(request: HttpRequest) -> list[Alert]:
    """Those about what the member of staff has permission to view."""
    checks = {"builds.view_build": [_worker, _incidents, _encoder, _mail, _builds]}
    if "jobs" in enabled_recommenders():
        checks |= {
            "skills.view_skill": [_vocabulary],
            "jobs.view_job": [_jobs],
            "sources.view_jobsource": [_sources],
            "jobs.view_event": [_events],
            "experiments.view_dailyfigure": [_credits],
            "experiments.view_experiment": [_experiments],
        }
    permitted = filter(request.user.has_perm, checks)
    return [alert for name in permitted for check in checks[name] for alert in check()]
