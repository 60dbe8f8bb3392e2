import random

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation

from recommender.engine.config import with_overrides
from recommender.engine.projects import lda
from recommender.engine.projects.build import ProjectBuild, ProjectIndex, ProjectSettings
from recommender.engine.projects.data import Document, ProjectData, Query, Reason
from recommender.engine.projects.topics import lemmas


def texts(count, subjects):
    rng = random.Random(0)
    return [[f"s{row % subjects}w{rng.randrange(8)}" for _ in range(20)] for row in range(count)]


def test_cleaning_follows_the_write_up():
    assert lemmas("Untitled: Gates, A & B + C; counters 计数器!") == ["gate", "a", "&", "b", "+", "c", "counter"]


def test_inferred_mixtures_match_scikit_learn():
    training = texts(90, 3)
    model = lda.Lda.fit(training, 3)
    counts = lda.bag_of_words(training, model.vocabulary).astype(np.float64)
    theirs = LatentDirichletAllocation(3, learning_method="online", random_state=0).fit_transform(counts)
    np.testing.assert_allclose(model.transform(training)[1], theirs, atol=0.02)


def test_the_places_are_shared_between_name_text_and_popularity():
    documents = [Document(row, "adder", "carry sum", views=row) for row in range(1, 30)]
    documents += [Document(30, "adder", "carry clock", stars=6), Document(31, "adder", "clock reset", tags="adder")]
    settings = with_overrides(ProjectSettings(), {"topics.count": 2})
    index = ProjectIndex(ProjectBuild.fit(ProjectData(documents), settings))

    stored = index.similar("topics", Query(documents[0], 10), settings)
    draft = index.similar("topics", Query(Document(None, "adder", "carry sum"), 10), settings)

    assert [result.reason for result in stored] == [Reason.NAME_TOPICS] * 2 + [Reason.TOPICS] * 4 + [
        Reason.POPULAR_IN_TOPICS
    ] * 4
    assert [result.reason for result in draft] == [Reason.TOPICS] * 5 + [Reason.POPULAR_IN_TOPICS] * 5
    assert [result.id for result in draft[5:]] == [30, 29, 28, 27, 26]  # six stars are worth 30 views


def test_the_sweep_keeps_the_count_that_is_likeliest_on_held_out_words():
    documents = [Document(row, description=" ".join(text)) for row, text in enumerate(texts(140, 7))]
    settings = with_overrides(ProjectSettings(), {"topics.count": 2, "topics.sweep_up_to": 10})
    summary = ProjectBuild.fit(ProjectData(documents), settings).summary()
    likelihoods = summary["log-likelihood by topic count"]
    assert likelihoods["2"] < likelihoods["5"] < likelihoods["10"] < 0
    assert summary["topics"] == 10
