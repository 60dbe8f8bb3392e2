"""Replay, learning and the gate."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.jobs.build import JobBuild
from recommender.engine.jobs.data import DAY, EventKind, Searches, UserSkills
from recommender.engine.jobs.features.blocks import Features
from recommender.engine.jobs.features.matrix import FeatureMatrix
from recommender.engine.jobs.index.interactions import InteractionLog
from recommender.engine.jobs.index.jobs import Segment
from recommender.engine.jobs.pipeline import JobRecommender
from recommender.engine.jobs.ranking.boosting import Forest
from recommender.engine.jobs.ranking.learning import TrainingGroup
from recommender.engine.jobs.ranking.ranker import ValidationGroup, choose_scorer
from recommender.engine.jobs.ranking.replay import Replay
from recommender.engine.jobs.ranking.scorer import FIXED, Scorer
from recommender.engine.jobs.retrieval.retriever import Evidence, retrieve
from recommender.engine.stored import BrokenBuild
from tests.recommender.engine.jobs.boards import (
    LEARNING,
    NOW,
    SETTINGS,
    Board,
    Job,
    ask,
    ids,
    timed_board,
    two_fields,
    visitor,
)


def replay_of(data):
    segment = Segment.of(data.jobs, NOW, LEARNING.terms, data.events)
    return Replay(data, segment, InteractionLog.of(data, LEARNING.crawlers), LEARNING.low_rank, 100, LEARNING.replay)


def test_nothing_that_happened_after_a_replayed_moment_reaches_its_features():
    board, moment = timed_board(), NOW - DAY
    retriever = JobBuild.fit(board.data(), SETTINGS).ranker.retriever

    def tables(data):
        evidence = [Evidence(query, graph, retriever) for query, graph, _ in replay_of(data) if query.now == moment]
        return {each.query.user.id: Features(each, retrieve(each)).matrix.values for each in evidence}

    before = tables(board.data())
    for user in range(70):
        board.did(user, EventKind.APPLY, [222, 225 + user % 5], 1).did(user, EventKind.DISMISS, [227], 0.5)
    everyone, later = np.arange(60), np.full(60, moment)
    after = tables(
        replace(
            board.data(),
            user_skills=UserSkills(everyone, everyone % 3 + 1, later),
            searches=Searches(everyone, ["baking"] * 60, later),
        )
    )
    assert len(before) >= 3
    for user, table in before.items():
        np.testing.assert_allclose(after[user], table, atol=1e-4)


def test_a_log_without_usable_dates_holds_out_each_persons_latest_job():
    board = two_fields()
    board.events = [(user, job, kind, NOW - 60) for user, job, kind, _ in board.events]
    replay = replay_of(board.data())
    cases = list(replay)
    assert not replay.is_timed
    assert len(cases) == LEARNING.replay.lists
    for case in cases:
        own = case.graph.by_user[[case.query.user.id - 1]].indices
        assert case.positives.rows[0] not in {*case.query.history_rows, *own}


def test_the_ranker_learns_what_the_fixed_weights_cannot_know():
    """Here everyone who applies to weld goes on to apply to bake, and never welds again."""
    trades = "Welder", "Baker"
    jobs = [
        Job(2 * day + trade + 1, title, age=60 - day, closes_in=day - 55)
        for day in range(60)
        for trade, title in enumerate(trades)
    ]
    board = Board(jobs)
    for user in range(700):
        day = user % 55
        board.did(user, EventKind.APPLY, [2 * day + 1], 59.5 - day).did(
            user, EventKind.APPLY, [2 * day + 6], 57.5 - day
        )
    context, build = visitor(did=[(EventKind.APPLY, 115)]), JobBuild.fit(board.data(), LEARNING)
    assert build.summary() | {"weights": "learned", "training": "replay"} == build.summary()
    assert ids(ask(JobRecommender(build), "ranker", context))[0] % 2 == 0
    assert ids(ask(board.recommender(settings=SETTINGS), "ranker", context))[0] % 2 == 1


def test_a_search_counts_on_a_site_whose_log_holds_none():
    build = JobBuild.fit(timed_board().data(), LEARNING)
    assert build.summary()["weights"] == "learned"
    assert ids(ask(JobRecommender(build), "ranker", visitor(searched=["triage"])))[0] % 4 == 3


def test_interest_is_seen_to_fade_as_fast_as_it_does():
    popularity = JobBuild.fit(timed_board().data(), SETTINGS).ranker.graph.popularity
    new, old = popularity.freshness(np.array([0.5, 8]) * DAY)
    assert new > 0.95
    assert old < 0.1


# A list of ten that the fixed weights put in its given order.
TEN = FeatureMatrix(("search.match",), np.linspace(1, 0, 10, dtype=np.float32)[None])


def groups_where(positive, count, moment):
    return [TrainingGroup(TEN.values.T, np.where(np.arange(10) == positive, moment + 1, np.inf), np.ones(10))] * count


@pytest.mark.parametrize(("earlier_place", "weights"), [(9, "fixed"), (0, "learned")])
def test_learned_weights_that_are_clearly_worse_on_later_lists_do_not_serve(earlier_place, weights):
    training = groups_where(0, 20, moment=100) + groups_where(earlier_place, 100, moment=0)
    scorer, verdict = choose_scorer(training, [ValidationGroup(TEN, {0}, 100)] * 20, LEARNING.learning)
    assert (verdict["weights"], verdict["fixed_ndcg"], scorer is FIXED) == (weights, 1, weights == "fixed")


def test_too_little_history_serves_the_fixed_weights_and_says_so():
    summary = JobBuild.fit(Board([Job(1)]).data(), LEARNING).summary()
    assert (summary["weights"], summary["why"]) == ("fixed", "The log gives 0 lists to learn from, and 50 are needed.")


def test_a_broken_build_is_refused_with_its_cause():
    build = JobBuild.fit(timed_board().data(), LEARNING)
    build.check()
    weights, forest = build.ranker.scorer.weights, build.ranker.scorer.forest
    broken = {
        "not finite": Scorer(weights | {"job.age": np.nan}),
        "another version": Scorer(dict(reversed(weights.items())), forest),
        "trial": Scorer(weights, Forest(forest.features, forest.thresholds, forest.leaves * np.nan)),
    }
    for cause, scorer in broken.items():
        with pytest.raises(BrokenBuild, match=cause):
            replace(build, ranker=replace(build.ranker, scorer=scorer)).check()
