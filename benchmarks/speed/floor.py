"""The views that Kindred's requests are compared with. The same server serves them, behind the same middleware."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any
from uuid import uuid4

import numpy as np
from django.urls import path
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from scipy.sparse import csr_array

from config import urls
from jobs.models import Event, Job, JobSkill
from recommender.experiments.models import Impression
from skills.models import Skill, UserSkill

EVENTS_READ, JOBS_READ, JOBS_SHOWN = 50, 30, 10


class Floor(APIView):
    """Checks the key, reads the user's latest 50 events and 30 jobs through the ORM, and inserts one row."""

    schema = None

    def choose(self, user: str) -> Sequence[int]:
        return random.sample(_open_jobs(), JOBS_READ)

    def get(self, request: Request) -> Response:
        user = request.query_params["user"]
        events = list(Event.objects.filter(user__ref=user).order_by("-at")[:EVENTS_READ])
        seen, chosen = {event.job_id for event in events}, self.choose(user)
        found = Job.objects.in_bulk(chosen)
        jobs = [found[pk] for pk in chosen if pk not in seen][:JOBS_SHOWN]
        shown = Impression.objects.create(
            list_id=uuid4(),
            user_id=events[0].user_id if events else None,
            kind="personal",
            model="floor",
            first_position=1,
            at=timezone.now(),
            jobs=" ".join(str(job.pk) for job in jobs),
            sources=" ".join("floor" for _ in jobs),
        )
        return Response({"list": shown.list_id, "results": [{"id": job.ref, "title": job.title} for job in jobs]})


class FloorWithCosine(Floor):
    """The floor, with its jobs chosen by the cosine between the user's skills and each open job's."""

    def choose(self, user: str) -> Sequence[int]:
        # Imported here, so that it is no part of the memory of a web worker that has not been asked for it.
        from sklearn.metrics.pairwise import cosine_similarity

        jobs, weights, matrix = _skills_matrix()
        user_skills = list(UserSkill.objects.filter(user__ref=user).values_list("skill", flat=True))
        query_vector = np.zeros((1, len(weights)), np.float32)
        query_vector[0, user_skills] = weights[user_skills]
        scores = cosine_similarity(matrix, query_vector).ravel()
        best = np.argpartition(-scores, JOBS_READ)[:JOBS_READ]
        return list(jobs[best[np.argsort(-scores[best])]].tolist())


@cache
def _open_jobs() -> list[int]:
    return list(Job.objects.open().values_list("pk", flat=True))


@cache
def _skills_matrix() -> tuple[np.ndarray, np.ndarray, Any]:
    """Job ids, each skill's IDF, and the (jobs, skills) TF-IDF matrix, made once in each web worker."""
    from sklearn.feature_extraction.text import TfidfTransformer

    links = np.array(JobSkill.objects.filter(job__in=Job.objects.open()).values_list("job", "skill"), np.int32)
    jobs, rows = np.unique(links[:, 0], return_inverse=True)
    shape = len(jobs), Skill.objects.latest("pk").pk + 1
    counts = csr_array((np.ones(len(links), np.float32), (rows.astype(np.int32), links[:, 1])), shape=shape)
    tfidf = TfidfTransformer().fit(counts)
    return jobs, tfidf.idf_, tfidf.transform(counts)


# First, so that they do not pay for a search through Kindred's addresses.
urlpatterns = [
    path("api/v1/floor/", Floor.as_view()),
    path("api/v1/floor-with-cosine/", FloorWithCosine.as_view()),
    *urls.urlpatterns,
]
