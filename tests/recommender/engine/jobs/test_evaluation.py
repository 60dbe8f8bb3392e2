"""Offline scores on a site's own history."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.engine import stored
from recommender.engine.jobs.build import MODELS, JobBuild
from recommender.engine.jobs.data import DAY, EventKind, Searches, UserSkills
from recommender.engine.jobs.evaluation import before, evaluate, split
from tests.recommender.engine.jobs.boards import LEARNING, NOW, Board, Job, timed_board, two_fields


def test_a_user_with_an_empty_list_counts():
    board = Board([Job(1, skills=("Welding",)), Job(2), Job(3), Job(4)], profiles={1: ["Welding"]})
    for user in (1, 2):
        board.did(user, EventKind.VIEW, [3, 4], 10).did(user, EventKind.APPLY, [user], 2.5)
    report = evaluate(board.data(), LEARNING, ["skills"])["skills"]
    assert [report[name]["mean"] for name in ("recall", "hit_rate", "ndcg", "precision")] == [0.5, 0.5, 0.5, 0.05]
    assert (report["users"], report["users_covered"], report["jobs_covered"]) == (2, 0.5, 0.25)
    assert report["ndcg"]["low"] < 0.5 < report["ndcg"]["high"]


def test_the_ranker_beats_popular_where_people_keep_to_a_trade():
    report = evaluate(timed_board().data(), LEARNING, MODELS)
    assert list(report) == list(MODELS)
    assert report["ranker"]["ndcg"]["low"] > report["popular"]["ndcg"]["high"]


def test_nothing_from_after_the_cut_reaches_the_build(tmp_path):
    board = timed_board()
    past, labels = split(board.data(), LEARNING)
    days_ago = (NOW - past.now) / DAY
    board.jobs = [replace(job, closes_in=99) if job.closes_in > -days_ago else job for job in board.jobs]
    board.jobs.append(Job(999, "Welding job", ("Welding",), age=1))
    for user in range(80):
        board.did(user, EventKind.APPLY, [190, 999], days_ago / 2).did(user, EventKind.VIEW, [191], days_ago)
    everyone, at = np.arange(60), np.full(60, past.now)
    other = replace(
        board.data(),
        user_skills=UserSkills(everyone, everyone % 3 + 1, at),
        searches=Searches(everyone, ["a"] * 60, at),
    )
    files = []
    for name, data in {"one": past, "other": before(other, past.now)}.items():
        (tmp_path / name).mkdir()
        stored.save(JobBuild.fit(data, LEARNING), tmp_path / name)
        files.append({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()})
    assert labels
    assert [name for name in files[0] if files[0][name] != files[1][name]] == []


def test_without_usable_dates_users_lose_their_latest_job():
    board = two_fields()
    board.events = [(user, job, kind, NOW - 60) for user, job, kind, _ in board.events]
    past, labels = split(board.data(), LEARNING)
    assert len(labels) == 40
    assert not {(user, job) for user, (job,) in labels.items()} & set(
        zip(past.events.users, past.events.jobs, strict=True)
    )


@pytest.mark.parametrize("board", [Board(), Board([Job(1)]).did(1, EventKind.VIEW, [1])])
def test_too_little_data_tests_nobody(board):
    assert evaluate(board.data(), LEARNING, ["ranker"])["ranker"]["users"] == 0
