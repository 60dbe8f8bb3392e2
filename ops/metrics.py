"""Prometheus metrics: request times from this host's web workers, and the instance's state from the database."""

import os
import shutil
import time
from collections.abc import Iterator
from functools import partial

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework.request import Request
from rest_framework.views import APIView

from core import heartbeat
from jobs.models import Event, Job
from ops.health import View
from recommender.builds.kinds import enabled_recommenders
from recommender.builds.models import Recommender

_SECONDS = Histogram(
    "kindred_request_seconds",
    "How long requests took.",
    ["route", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
    registry=None,
)
# `serve` sets it, so that every worker's requests are counted.
_SHARED_FOLDER = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
_MIN_FREE_BYTES = 2**20


def _has_room() -> bool:
    """A new series grows a mapped file, and on a full disk that kills the process."""
    try:
        return not _SHARED_FOLDER or shutil.disk_usage(_SHARED_FOLDER).free > _MIN_FREE_BYTES
    except OSError:
        return False


def time_requests(get_response: View) -> View:
    series: dict[tuple[str, int], Histogram] = {}

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        match = request.resolver_match
        labels = match.route if match else "other", response.status_code
        if labels not in series and _has_room():
            series[labels] = _SECONDS.labels(*labels)
        if labels in series:
            series[labels].observe(time.perf_counter() - started)
        return response

    return middleware


class _DatabaseCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        gauge = partial(GaugeMetricFamily, labels=["recommender"])
        built = gauge("kindred_live_build_timestamp_seconds", "When the live build was made.")
        faulty = gauge("kindred_build_faulty", "1 if the last build failed or cannot be read.")
        for name in enabled_recommenders():
            recommender = Recommender.named(name)
            live = recommender.live
            last = recommender.builds().exclude(finished_at=None).first()
            built.add_metric([name], live.finished_at.timestamp() if live and live.finished_at else 0)
            faulty.add_metric([name], any(build and build.error for build in (live, last)))
        yield from (built, faulty)
        last_event = Event.objects.aggregate(at=Max("at"))["at"]
        for name, at in (("worker", heartbeat.last_seen()), ("event", last_event)):
            metric = f"kindred_last_{name}_timestamp_seconds"
            yield GaugeMetricFamily(metric, f"When the last {name} was seen.", at.timestamp() if at else 0)
        yield GaugeMetricFamily("kindred_open_jobs", "Jobs that are open.", Job.objects.open().count())


class Metrics(APIView):
    schema = None

    def get(self, request: Request) -> HttpResponse:
        registry = CollectorRegistry()
        registry.register(_DatabaseCollector())
        if _SHARED_FOLDER:
            MultiProcessCollector(registry)
        else:
            registry.register(_SECONDS)
        return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
