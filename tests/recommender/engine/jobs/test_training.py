"""Replay, learning and the gate."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from recommender.engine.jobs.build import JobBuild, JobRecommender
from recommender.engine.jobs.catalogue import Stock
from recommender.engine.jobs.data import DAY, Holdings, Kind, Searches
from recommender.engine.jobs.log import Log
from recommender.engine.jobs.ranker import gate
from recommender.engine.jobs.ranker.features import NAMES, Description
from recommender.engine.jobs.ranker.forest import Forest
from recommender.engine.jobs.ranker.freshness import freshness
from recommender.engine.jobs.ranker.graph import Graph
from recommender.engine.jobs.ranker.learning import FIXED, Example, Scorer
from recommender.engine.jobs.ranker.replay import Replay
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
    stock, log = Stock.of(data.jobs, NOW, LEARNING.terms, data.events, None), Log.of(data, LEARNING.crawlers)
    return Replay(
        data, stock, log, partial(Graph.of, holdings=data.holdings, config=LEARNING.low_rank), 100, LEARNING.replay
    )


def test_nothing_that_happened_after_a_replayed_moment_reaches_its_features():
    board, moment = timed_board(), NOW - DAY
    lens = JobBuild.fit(board.data(), SETTINGS).ranker.lens

    def tables(data):
        cases = [case for case in replay_of(data) if case.query.now == moment]
        return {case.query.person.id: Description(*lens.gather(case.query, case.graph)).table for case in cases}

    before = tables(board.data())
    for user in range(70):
        board.did(user, Kind.APPLY, [222, 225 + user % 5], 1).did(user, Kind.DISMISS, [227], 0.5)
    everyone, later = np.arange(60), np.full(60, moment)
    after = tables(
        replace(
            board.data(),
            holdings=Holdings(everyone, everyone % 3 + 1, later),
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
        own = case.graph.by_person[[case.query.person.id - 1]].indices
        assert case.wanted[0] not in {*case.query.history.rows, *own}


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
        board.did(user, Kind.APPLY, [2 * day + 1], 59.5 - day).did(user, Kind.APPLY, [2 * day + 6], 57.5 - day)
    person, build = visitor(did=[(Kind.APPLY, 115)]), JobBuild.fit(board.data(), LEARNING)
    assert build.summary() | {"weights": "learned", "training": "replay"} == build.summary()
    assert ids(ask(JobRecommender(build), "ranker", person))[0] % 2 == 0
    assert ids(ask(board.recommender(settings=SETTINGS), "ranker", person))[0] % 2 == 1


def test_a_search_counts_on_a_site_whose_log_holds_none():
    build = JobBuild.fit(timed_board().data(), LEARNING)
    assert build.summary()["weights"] == "learned"
    assert ids(ask(JobRecommender(build), "ranker", visitor(searched=["triage"])))[0] % 4 == 3


def test_interest_is_seen_to_fade_as_fast_as_it_does():
    curve = JobBuild.fit(timed_board().data(), SETTINGS).ranker.graph.fading
    new, old = freshness(curve, np.array([0.5, 8]) * DAY)
    assert new > 0.95
    assert old < 0.1


def lessons_where(wanted_place, count, moment):
    """Lists of ten that the fixed weights put in their given order."""
    table = np.zeros((10, len(NAMES)), np.float32)
    table[:, NAMES.index("search.match")] = np.linspace(1, 0, 10)
    wanted = np.arange(10) == wanted_place
    return [gate.Lesson(Example(table, wanted, np.ones(10)), moment, np.where(wanted, moment + 1, np.inf))] * count


@pytest.mark.parametrize(("earlier_place", "weights"), [(9, "fixed"), (0, "learned")])
def test_learned_weights_that_are_clearly_worse_on_later_lists_do_not_serve(earlier_place, weights):
    latest = lessons_where(0, 20, moment=100)
    trials = [gate.Trial(lesson.example.table.T, {0}, lesson.moment) for lesson in latest]
    scorer, verdict = gate.choose(latest + lessons_where(earlier_place, 100, moment=0), trials, LEARNING.learning)
    assert (verdict["weights"], verdict["fixed_ndcg"], scorer is FIXED) == (weights, 1, weights == "fixed")


def test_too_little_history_serves_the_fixed_weights_and_says_so():
    summary = JobBuild.fit(Board([Job(1)]).data(), LEARNING).summary()
    assert (summary["weights"], summary["why"]) == ("fixed", "The log gives 0 lists to learn from, and 50 are needed.")


@pytest.mark.parametrize(
    ("scorer", "cause"),
    [
        (Scorer(np.full(len(NAMES), np.nan)), "not finite"),
        (Scorer(np.zeros(3)), "another version"),
        (Scorer(FIXED.weights, Forest(np.zeros((15, 1), int), np.zeros((15, 1)), np.full((1, 16), np.nan))), "trial"),
    ],
)
def test_a_broken_build_is_refused_with_its_cause(scorer, cause):
    build = JobBuild.fit(Board([Job(1), Job(2)]).data(), LEARNING)
    build.check()
    with pytest.raises(BrokenBuild, match=cause):
        replace(build, ranker=replace(build.ranker, scorer=scorer)).check()
