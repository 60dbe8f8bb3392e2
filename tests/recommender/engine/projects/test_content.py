import dataclasses
import random

import pytest

from projects.circuits import read_circuit
from projects.makeup import makeup_of
from recommender.engine.config import with_overrides
from recommender.engine.projects.build import Catalogue, ProjectBuild, ProjectSettings
from recommender.engine.projects.content import Content, ContentConfig
from recommender.engine.projects.data import Document, Query, Why
from tests.projects import drawings

OTHERS = ["D flip-flop", "8 bit adder", "4 way switch", "Traffic light", "Logic gates", "计数器", "Счётчик"]


def catalogue_of(documents):
    numbered = [dataclasses.replace(document, id=row) for row, document in enumerate(documents)]
    return Catalogue(ProjectBuild(Content.fit(numbered, ContentConfig()), topics=None))


def similar(asked, documents, **overrides):
    """Picks, which name projects by their position."""
    settings = with_overrides(ProjectSettings(), {f"content.{name}": value for name, value in overrides.items()})
    catalogue = documents if isinstance(documents, Catalogue) else catalogue_of(documents)
    return catalogue.similar("content", Query(asked, 10), settings)


def order(asked, documents, **overrides):
    return [pick.project for pick in similar(asked, documents, **overrides)]


def untitled(circuit):
    makeup = makeup_of(read_circuit(circuit))
    return Document(name="Untitled", parts=makeup.parts, wiring=makeup.wiring, functions=makeup.functions)


@pytest.mark.parametrize("spelling", ["jk flipflop", "JK FF", "J-K Flip Flops", "JKFF", "jk_flip_flop"])
def test_spellings_of_a_name_are_the_same_name(spelling):
    documents = [Document(name=name) for name in [*OTHERS, spelling]]
    best = similar(Document(name="JK flip-flop"), documents, popularity=0)[0]
    assert (best.project, best.score) == (len(OTHERS), pytest.approx(1))


@pytest.mark.parametrize(
    ("asked", "found"),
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
def test_names_meet(asked, found):
    assert order(Document(name=asked), [Document(name=name) for name in [*OTHERS, found]])[0] == len(OTHERS)


def test_tags_and_descriptions_count_and_the_reason_names_shared_words():
    documents = [Document(name="One", tags="parity"), Document(name="Two", description="Hamming"), Document(name="Six")]
    picks = similar(Document(name="Hamming parity checker"), documents)
    assert {pick.project: (pick.why, pick.shared) for pick in picks} == {
        0: (Why.WORDS, ("parity",)),
        1: (Why.WORDS, ("hamming",)),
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
    picks = similar(Document(name="Ripple carry adder", author="al"), documents)
    assert [(pick.project, pick.same_author) for pick in picks] == [(0, False), (2, True), (1, False)]


def test_beside_a_circuit_the_author_does_not_count():
    asked, own = (
        dataclasses.replace(untitled(one), author="al") for one in (drawings.full_adder(), drawings.decoder())
    )
    assert similar(asked, [own]) == similar(asked, [own], author=0) != []


def test_untitled_circuits_find_their_kind():
    circuits = [drawings.decoder(), drawings.counter(4), drawings.adder_of_halves(), drawings.counter(5, "JKflipFlop")]
    catalogue = catalogue_of(map(untitled, [*circuits, drawings.nand_adder()]))
    assert order(untitled(drawings.full_adder()), catalogue)[:2] == [2, 4]
    first, second, *_ = similar(untitled(drawings.counter(3)), catalogue)
    assert (first.project, second.project) == (1, 3)
    assert first.why == Why.CIRCUIT
    assert "TflipFlop" in first.shared
    assert "TflipFlop" not in second.shared


def test_words_that_are_newer_than_the_build_still_meet():
    catalogue = Catalogue(catalogue_of([Document(name="Adder")]).build, [Document(7, "Theremin"), Document(8, "Kazoo")])
    assert order(Document(name="My theremin"), catalogue) == [7]


def test_the_shortlist_finds_what_scoring_everything_finds():
    chance = random.Random(0)

    def project():
        subject = chance.choice("abcdefghijkl")
        return Document(name=" ".join(f"{subject * 3}{word}" for word in chance.sample("mnopqrtuvwxyz", 5)))

    catalogue = catalogue_of([project() for _ in range(1500)])
    for asked in [project() for _ in range(10)]:
        shortlisted = similar(asked, catalogue, score_all_up_to=0, reach=300, shortlist=40)
        assert [pick.score for pick in shortlisted] == pytest.approx([pick.score for pick in similar(asked, catalogue)])
