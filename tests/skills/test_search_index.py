import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.search_index import SearchIndex

COMMONEST_FIRST = {
    "Customer Service": [],
    "Project Management": [],
    "Networking": [],
    "Risk Management": [],
    "JavaScript": ["JS"],
    "Python": [],
    "Java": [],
    "C#": [],
    "C++": [],
    "ASP.NET": [],
    ".NET": [],
    "Kubernetes": ["K8s"],
    "Node.js": [],
    "Gestão": [],
    "C": [],
    "R": [],
}
NAMES = list(COMMONEST_FIRST)
INDEX = SearchIndex((term, skill) for skill, name in enumerate(NAMES) for term in [name, *COMMONEST_FIRST[name]])


def search(query, limit=10):
    return [NAMES[skill] for skill in INDEX.search(query, limit)]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("c", ["C", "C#", "C++", "Customer Service"]),
        ("c+", ["C++"]),
        ("C++", ["C++"]),
        ("c#", ["C#"]),
        ("r", ["R", "Risk Management"]),
        (".net", [".NET", "ASP.NET"]),
        ("net", [".NET", "Networking", "ASP.NET"]),
        ("ja", ["JavaScript", "Java"]),
        ("java", ["Java", "JavaScript"]),
        ("java script", ["JavaScript"]),
        ("manag", ["Project Management", "Risk Management"]),
        ("man proj", ["Project Management"]),
        ("k8", ["Kubernetes"]),
        ("nodej", ["Node.js"]),
        ("gestao", ["Gestão"]),
        ("pyhton", ["Python"]),
        ("ython", ["Python"]),
        ("kubren", ["Kubernetes"]),
        ("custmer servce", ["Customer Service"]),
        ("welding", []),
        (" % ", []),
    ],
)
def test_search(query, names):
    assert search(query) == names


def test_no_more_than_the_limit_come_back():
    assert search("c", limit=2) == ["C", "C#"]


def test_an_empty_vocabulary_has_no_results():
    assert SearchIndex([]).search("python", 10) == []


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(NAMES), st.integers(2, 20), st.text())
def test_the_start_of_a_name_finds_it_and_any_query_gives_distinct_skills(name, typed, noise):
    assert name in search(name[:typed])
    assert len(found := search(noise)) == len(set(found))
