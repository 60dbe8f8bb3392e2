import dataclasses
import random

import pytest

from projects.circuit_features import circuit_features
from projects.circuits import read_circuit
from recommender.engine.config import with_overrides
from recommender.engine.projects.build import MODELS, ProjectBuild, ProjectIndex, ProjectSettings
from recommender.engine.projects.content import ContentConfig, ContentModel
from recommender.engine.projects.data import Document, Query, Reason
from tests.projects import drawings

OTHERS = ["D flip-flop", "8 bit adder", "4 way switch", "Traffic light", "Logic gates", "计数器", "Счётчик"]


def build_of(documents):
    numbered = [dataclasses.replace(document, id=row) for row, document in enumerate(documents)]
    return ProjectBuild(None, **dict.fromkeys(MODELS) | {"content": ContentModel.fit(numbered, ContentConfig())})


def index_of(documents):
    return ProjectIndex(build_of(documents))


def similar(query, documents, **overrides):
    """Results, which name projects by their position."""
    settings = with_overrides(ProjectSettings(), {f"content.{name}": value for name, value in overrides.items()})
    index = documents if isinstance(documents, ProjectIndex) else index_of(documents)
    return index.similar("content", Query(query, 10), settings)


def order(query, documents, **overrides):
    return [result.id for result in similar(query, documents, **overrides)]


def untitled(circuit):
    features = circuit_features(read_circuit(circuit))
    return Document(
        name="Untitled", parts=features["parts"], wiring=features["wiring"], functions=features["functions"]
    )


@pytest.mark.parametrize("spelling", ["jk flipflop", "JK FF", "J-K Flip Flops", "JKFF", "jk_flip_flop"])
def test_spellings_of_a_name_are_the_same_name(spelling):
    documents = [Document(name=name) for name in [*OTHERS, spelling]]
    best = similar(Document(name="JK flip-flop"), documents, popularity=0)[0]
    assert (best.id, best.score) == (len(OTHERS), pytest.approx(1))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("4-bit adder", "4 bit adder"),
        ("4bit adder", "4-Bit Adders"),
        ("FullAdder", "full adder"),
        ("2:1 mux", "Multiplexer"),
        ("AND gate", "My and gate"),
        ("Comparater", "Comparator"),
        ("四位全加器", "全加器电路"),
        ("Полный сумматор", "сумматор"),
        ("Somador de 4 bits, versão 2", "somador versao final"),
    ],
)
def test_names_meet(query, found):
    assert order(Document(name=query), [Document(name=name) for name in [*OTHERS, found]])[0] == len(OTHERS)


def test_tags_and_descriptions_count_and_the_reason_names_shared_words():
    documents = [Document(name="One", tags="parity"), Document(name="Two", description="Hamming"), Document(name="Six")]
    results = similar(Document(name="Hamming parity checker"), documents)
    assert {result.id: (result.reason, result.shared) for result in results} == {
        0: (Reason.WORDS, ("parity",)),
        1: (Reason.WORDS, ("hamming",)),
    }


def test_popularity_decides_between_close_matches_only():
    documents = [
        Document(name="Ripple carry adder", views=4),
        Document(name="Ripple carry adder", stars=1),
        Document(name="Ripple counter", stars=10**6),
    ]
    assert order(Document(name="Ripple carry adder"), documents) == [1, 0, 2]


def test_the_same_author_lifts_related_work_only_and_not_past_a_close_match():
    documents = [
        Document(name="Ripple carry adder", author="bo"),
        Document(name="Half adder", author="bo"),
        Document(name="Half adder", author="al"),
        Document(name="Traffic light", author="al"),
    ]
    results = similar(Document(name="Ripple carry adder", author="al"), documents)
    assert [(result.id, result.same_author) for result in results] == [(0, False), (2, True), (1, False)]


def test_beside_a_circuit_the_author_does_not_count():
    query, own = (
        dataclasses.replace(untitled(one), author="al") for one in (drawings.full_adder(), drawings.decoder())
    )
    assert similar(query, [own]) == similar(query, [own], author=0) != []


def test_untitled_circuits_find_their_kind():
    circuits = [drawings.decoder(), drawings.counter(4), drawings.adder_of_halves(), drawings.counter(5, "JKflipFlop")]
    index = index_of(map(untitled, [*circuits, drawings.nand_adder()]))
    assert order(untitled(drawings.full_adder()), index)[:2] == [2, 4]
    first, second, *_ = similar(untitled(drawings.counter(3)), index)
    assert (first.id, second.id) == (1, 3)
    assert first.reason == Reason.CIRCUIT
    assert "TflipFlop" in first.shared
    assert "TflipFlop" not in second.shared


def test_words_that_are_newer_than_the_build_still_meet():
    index = ProjectIndex(build_of([Document(name="Adder")]), [Document(7, "Theremin"), Document(8, "Kazoo")])
    assert order(Document(name="My theremin"), index) == [7]


def test_the_shortlist_finds_what_scoring_everything_finds():
    rng = random.Random(0)

    def project():
        subject = rng.choice("abcdefghijkl")
        return Document(name=" ".join(f"{subject * 3}{word}" for word in rng.sample("mnopqrtuvwxyz", 5)))

    index = index_of([project() for _ in range(1500)])
    for query in [project() for _ in range(10)]:
        shortlisted = similar(query, index, exact_up_to=0, max_scanned=300, shortlist=40)
        assert [result.score for result in shortlisted] == pytest.approx(
            [result.score for result in similar(query, index)]
        )
