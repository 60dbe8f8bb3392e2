import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.hashing import fingerprint, hash_term, hash_terms
from text.normalise import fold, fold_token, fold_words, spelling, stem
from text.tokens import ascii_words, char_ngrams, cjk_bigrams, split, word_ngrams, words


@pytest.mark.parametrize(
    ("normalise", "written", "stored"),
    [
        (fold, "  ＰＹＴＨＯＮ\u00a0 3 ", "python 3"),
        (fold, "Straße, Café & C++", "strasse, café & c++"),
        (fold_words, "São Paulo, SP", "sao paulo sp"),
        (fold_words, "C++ / C#", "c c"),
        (fold_words, "ガイド、हिंदी", "ガイド हिंदी"),
    ],
)
def test_stored_keys_keep_their_form(normalise, written, stored):
    assert normalise(written) == stored


def test_hashes_keep_their_values():
    # CRC-32's check value, and `printf adder | b2sum -l 64`.
    assert [hash_term("123456789"), *hash_terms(["123456789"])] == [0xCBF43926] * 2
    assert fingerprint("adder").to_bytes(8, signed=True).hex() == "0190a733d1abae61"


def test_each_step_joins_more_forms_of_a_word():
    assert [fold_token(token) for token in ("Driver's", "C++", "Gestão", "&")] == ["driver", "c++", "gestao", "and"]
    assert spelling("Visualization") == spelling("visualisation") != spelling("visualisations")
    assert stem("Visualizations") == stem("visualisation")
    assert (stem("strategies"), stem("APIs"), stem("AWS"), stem("process")) == ("strategy", "api", "aws", "process")


def test_split_alternates_gaps_and_words():
    assert split("Go, .NET/C++ 机器") == ["", "Go", ", ", ".NET", "/", "C++", " ", "机", "", "器", ""]


@settings(derandomize=True)
@given(st.text(st.characters(codec="ascii")))
def test_split_loses_nothing(text):
    tokens = split(text)
    assert "".join(tokens) == text
    assert len(tokens) % 2 == 1
    assert all(tokens[1::2])


def test_bags_of_words_keep_the_signs_that_matter():
    assert words("C++ and C#, Café!") == ["c++", "and", "c#", "café"]
    assert ascii_words("A+B, Café 加法!") == ["a", "+", "b", "caf"]


def test_character_ngrams_mark_the_ends_of_words():
    assert word_ngrams("R Nurse") == [" r ", " nur", "nurs", "urse", "rse "]
    assert char_ngrams(["mux"], 3) == [" mu", "mux", "ux "]


def test_unspaced_scripts_become_bigrams():
    assert cjk_bigrams("4位加法器 门 alu").split() == ["4", "位加", "加法", "法器", "门", "alu"]
