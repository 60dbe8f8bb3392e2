"""A replayed moment gives the ranker the features that a request at that moment gave it."""

import numpy as np
import pytest

from accounts.models import User
from jobs.rows import events_by_user
from recommender.datasets.jobs import job_data
from recommender.engine.jobs.build import JobSettings
from recommender.engine.jobs.data import ListRequest
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.index.graph import Graph
from recommender.engine.jobs.index.interactions import InteractionLog
from recommender.engine.jobs.index.jobs import JobIndex, Segment
from recommender.engine.jobs.query import Query
from recommender.engine.jobs.ranking.replay import PastUsers
from recommender.engine.jobs.retrieval.retriever import Evidence, retrieve
from recommender.serving.jobs import JobService
from recommender.serving.users import Requester, requesters_between
from recommender.training.fitting import fit
from skills import vocabulary
from tests.support.api import ago
from tests.support.site import FIELDS, fill_board

SETTINGS = JobSettings()
VIEWS = [f"view nurse/{n % 4}" for n in range(130)]
SEARCHES = [f"search {('welder', 'chef')[n < 5]}" for n in range(60)]
STORIES = {
    "hired without applying": ["view chef/1", "hire chef/0"],
    "undid a dismissal": ["save chef/0", "dismiss chef/0", "view welder/1", "undismiss chef/0", "dismiss nurse/1"],
    "searched long ago": ["search welder", "apply nurse/0", "dismiss chef/0", *VIEWS],
    "searches a lot": ["view developer/0", *VIEWS[:90], *SEARCHES],
}


def post_story(api, user, story, hours_ago):
    events = []
    for minute, line in enumerate(story):
        kind, subject = line.split()
        at = ago(hours=hours_ago, minutes=-minute)
        events.append({"user": user, "kind": kind, "query" if kind == "search" else "job": subject, "at": at})
    api.post("events/", events)


@pytest.mark.parametrize("story", STORIES)
def test_training_and_serving_give_the_same_features_for_the_same_moment(api, story):
    fill_board(api)
    api.post("users/", [{"id": user, "skills": FIELDS["Nurse"][:3]} for user in ("ann", "bea")])
    User.objects.filter(ref="ann").update(locations=["York"])
    post_story(api, "bea", ["apply chef/0", "view chef/2", "view nurse/0", "apply welder/3"], 50)
    post_story(api, "ann", STORIES[story], 30)
    build = fit("jobs", SETTINGS)
    moment = build.built_at

    def features_of(user, segment, graph):
        evidence = Evidence(Query(JobIndex(segment), user, ListRequest(moment, 10)), graph, build.ranker.retriever)
        return Features(evidence, retrieve(evidence))

    ann = Requester.find("ann")
    requested = JobService(ann).user
    [in_batch] = requesters_between(ann.id, ann.id)
    exported = in_batch.context(
        100, vocabulary.current(), events_by_user([ann.id])[ann.id], {}, JobService(in_batch).wanted
    )
    served = [features_of(user, build.segment, build.ranker.graph) for user in (requested, exported)]

    post_story(api, "ann", ["apply welder/0", "search developer", "dismiss chef/3"], -1)
    data = job_data(730)
    segment = Segment.of(data.jobs, data.now, SETTINGS.terms, data.events).as_of(moment)
    graph = Graph.of(InteractionLog.of(data, SETTINGS.crawlers), segment, moment, data.user_skills, SETTINGS.low_rank)
    replayed = features_of(PastUsers(data, 100).at(ann.id, moment), segment, graph)

    assert len(replayed.rows) > 8
    for features in served:
        np.testing.assert_array_equal(features.rows, replayed.rows)
        np.testing.assert_allclose(features.matrix.values, replayed.matrix.values, atol=1e-5)
