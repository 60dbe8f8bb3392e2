"""The rows that fit models. Kindred's time runs from database to live build; a peer is handed its data in memory."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from benchmarks.speed.commands import Cost, run, timed
from benchmarks.speed.plan import Plan, Result
from core.db.arrays import read_numbers
from core.records.markup import plain_text
from demo.world import World
from projects.models import Project
from recommender.engine.skills.pairs import PairCounts

GROWTH = 12
MAX_MEGABYTES = 4096
NEIGHBOURS = 50


def cooccurrence(plan: Plan) -> list[Result]:
    baskets = csr_array(World(plan.scale.world).people.skills, dtype=np.float32)
    baskets.sort_indices()
    profiles = [baskets.indices[start:stop].tolist() for start, stop in pairwise(baskets.indptr)]
    counts: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))

    def nested_loops() -> None:
        for skills in profiles:
            for skill in skills:
                row = counts[skill]
                for other in skills:
                    row[other] += 1

    theirs = timed(nested_loops)
    ours = float(np.median([timed(lambda: PairCounts.of(baskets)).seconds for _ in range(3)]))
    pairs = PairCounts.of(baskets)
    for skill in range(baskets.shape[1]):
        others, row_counts = pairs.row(skill)
        if dict(zip(others.tolist(), row_counts.tolist(), strict=True)) != counts[skill]:
            raise RuntimeError("Kindred and the nested loops count differently.")
    return [Result("Counting co-occurrences", ours, "s", theirs.seconds, "nested loops", 1 / 20, GROWTH)]


def rebuild_skills(plan: Plan) -> list[Result]:
    return _rebuilt("skills", run("rebuild", "skills"))


def rebuild_jobs(plan: Plan) -> list[Result]:
    return _rebuilt("jobs", run("rebuild", "jobs"), _als(), "implicit's ALS fit", target=2)


def rebuild_projects(plan: Plan) -> list[Result]:
    return _rebuilt("projects", run("rebuild", "projects"), _lda_and_tree(), "online LDA and a k-d tree", target=1 / 2)


def _rebuilt(
    name: str, ours: Cost, peer: Cost | None = None, against: str = "", target: float | None = None
) -> list[Result]:
    details = {"CPU s": ours.cpu_seconds} | ({"baseline's": peer.cpu_seconds} if peer else {})
    return [
        Result(f"rebuild {name}", ours.seconds, "s", peer.seconds if peer else None, against, target, GROWTH, details),
        Result(f"rebuild {name}, peak memory", ours.megabytes, "MB", target=MAX_MEGABYTES),
    ]


# The peers are imported late: a command's peak memory starts from that of the process that runs it.


def _als() -> Cost:
    from implicit.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    pairs = read_numbers(("user_id", "job_id"), "jobs_event WHERE job_id IS NOT NULL")
    users, jobs = (np.unique(column, return_inverse=True)[1] for column in pairs)
    interactions = csr_matrix((np.ones(len(users), np.float32), (users, jobs)))
    # implicit runs a thread on each core, and asks that BLAS adds none.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors=128, iterations=15, use_gpu=False, random_state=0)
        return timed(lambda: model.fit(interactions, show_progress=False))


def _lda_and_tree() -> Cost:
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.neighbors import KDTree

    rows = Project.objects.listable().values_list("name", "description")
    texts = [f"{name} {plain_text(description)}" for name, description in rows]

    def fit() -> None:
        counts = CountVectorizer(stop_words="english").fit_transform(texts)
        topics = LatentDirichletAllocation(10, learning_method="online", random_state=0).fit_transform(counts)
        KDTree(topics).query(topics, k=min(NEIGHBOURS + 1, len(texts)))

    return timed(fit)
