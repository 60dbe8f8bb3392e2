import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.synonyms import find_synonyms


def joined(names, encoder=None, fixed=(), apart=()):
    by_name = {name: name for name in names}
    return find_synonyms(by_name, fixed, {frozenset(pair) for pair in apart}, encoder)


@pytest.mark.parametrize(
    "names",
    [
        ("Driving Licence", "Driving License"),
        ("Negotiation", "Strong Negotiation Skills"),
        ("Able to Improvise", "Ability to improvise"),
        ("Microsoft Visio", "MS Visio"),
        ("Bookkeeping", "book-keeping"),
        ("Vue.js", "VueJS"),
        ("Stock Take", "Stock Takes"),
        ("Gestão de Riscos", "gestao de riscos"),
    ],
)
def test_spelling_and_padding_make_no_new_skill(names):
    assert joined(names) == {names[1]: names[0]}


@pytest.mark.parametrize(
    "names", [("Class 2 Driving Licence", "Class 2 Licence"), ("Adobe Photoshop", "Photoshop"), ("Audit", "Auditing")]
)
def test_the_encoder_joins_a_shorter_form(encoder, names):
    assert joined(names) == {}
    assert joined(names, encoder) == {names[1]: names[0]}


@pytest.mark.parametrize(
    "names",
    [
        ("Class 2 Driving Licence", "Class 5 Driving Licence"),
        ("Driving Licence", "Class 2 Driving Licence"),
        ("B2B Sales", "B2C Sales"),
        ("C", "C++", "C#"),
        ("CM", "CMS"),
        ("Security", "Securities"),
        ("Window", "Windows"),
        ("Management", "Knowledge Management"),
        ("English to German", "German to English"),
        ("Java", "JavaScript"),
        ("Mediation", "Meditation"),
        ("Gestão de Projetos", "Gestão de Processos"),
        ("회계", "설계"),
    ],
)
def test_lookalikes_stay_apart(encoder, names):
    assert joined(names, encoder) == {}


def test_a_fixed_name_stands_for_itself():
    assert joined(["Audit", "Audits", "Audit Skills"], fixed={"Audit", "Audits"}) == {"Audit Skills": "Audit"}


def test_a_pair_that_was_kept_apart_never_shares_a_group():
    names = ["Audit", "Audits", "Audit Skills"]
    assert joined(names, apart=[("Audits", "Audit Skills")]) == {"Audits": "Audit"}


NAMES = st.lists(st.sampled_from(["Good", "Audit", "Audits", "Skills", "MS", "&", "2", "é"]), max_size=4).map(" ".join)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(NAMES, unique=True, max_size=8))
def test_a_head_comes_before_its_synonyms_and_is_no_synonym_itself(names):
    heads = joined(names)
    assert all(head not in heads and names.index(head) < names.index(name) for name, head in heads.items())
