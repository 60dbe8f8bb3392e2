import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.search import segment
from recommender.engine.search.index import SearchIndex
from recommender.engine.search.query import QueryParser, tokens_of
from recommender.engine.search.segment import IN_BODY, IN_LABELS, IN_TITLE, Document, TextSegment
from recommender.engine.search.synonyms import Synonyms
from text.search_words import main_part, matching_spans, search_term

words = st.sampled_from(["red", "fox", "den", "ox"])
texts = st.lists(words, max_size=5).map(" ".join)
documents = st.builds(Document, texts, st.lists(texts, max_size=2), texts)


def fields_with(document, phrase):
    fields = {IN_TITLE: [document.title], IN_LABELS: document.labels, IN_BODY: [document.body]}
    return sum(flag for flag, own in fields.items() if any(f" {' '.join(phrase)} " in f" {text} " for text in own))


@given(
    st.lists(documents, max_size=7),
    st.dictionaries(st.integers(0, 8), documents),
    st.lists(words, min_size=1, max_size=3),
)
def test_index_finds_a_phrase_in_the_fields_that_a_scan_does(built, fresh, phrase):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segment, "_DOCUMENTS_AT_ONCE", 3)
        index = SearchIndex(TextSegment.of(built, None), None, list(fresh.values()), np.array(list(fresh), int))
    present = dict(enumerate(built)) | fresh

    found = index.impacts([tuple(phrase)]) & (IN_TITLE | IN_LABELS | IN_BODY)

    assert found.tolist() == [fields_with(present.get(row, Document()), phrase) for row in range(index.size)]


@pytest.mark.parametrize(
    "forms",
    [
        ("nurse", "nurses"),
        ("organiser", "organizers"),
        ("enfermeiro", "enfermeira", "enfermeiras"),
        ("professor", "professora", "professores"),
        ("entwickler", "entwicklerin"),
        ("vendeur", "vendeuse"),
        ("directeur", "directrice"),
    ],
)
def test_forms_of_a_word_share_a_term(forms):
    assert len(set(map(search_term, forms))) == 1


@pytest.mark.parametrize("pair", [("programmer", "programme"), ("accountant", "account"), ("java", "javo")])
def test_other_words_do_not(pair):
    assert search_term(pair[0]) != search_term(pair[1])


def test_short_form_of_two_words_means_what_they_do_together():
    parser = QueryParser(SearchIndex(TextSegment.of([Document("Developer")], None), None), Synonyms())

    together, alone = (parser.parse(tokens_of(text)) for text in ("biz dev lead", "dev lead"))

    assert (together.wording, alone.wording) == ("business development lead", "developer lead")
    assert "developer" not in together.terms


def test_spans_are_of_the_text_as_written():
    text = "Café Cooks, C++ 软件工程师"

    spans = matching_spans(text, {"cafe", "cook", "c++", "工程", "程师"})

    assert [text[start:stop] for start, stop in spans] == ["Café", "Cooks", "C++", "工程", "程师"]


def test_main_part_of_a_title():
    titles = ["[Urgent] Cook - nights (Leeds)", "Front-end Developer | £40k", "(Intern)", "12 - Welder"]

    assert list(map(main_part, titles)) == ["Cook", "Front-end Developer", "(Intern)", "Welder"]
