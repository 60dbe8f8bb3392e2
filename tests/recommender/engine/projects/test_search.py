from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.projects.build import ProjectBuild, ProjectSettings
from recommender.engine.projects.data import Document, ProjectData
from recommender.engine.projects.search.reading import Reading, project_synonyms, substrings
from recommender.engine.projects.search.searcher import ProjectSearch, ProjectSearcher
from recommender.engine.projects.search.snippets import snippets

NAMES = ["Full adder", "4bit RippleAdder", "JK FF", "AND gate", "up/down counter", "Counter", "计数器", "Untitled", ""]
PROJECTS = [Document(pk, name, design=pk) for pk, name in enumerate(NAMES, 1)]
PIECES = [*NAMES, "addr", "coun", "ripple", "gate", "or", "circuit", "3x8", '"', "_", "-", " ", " ", "数"]
SYNONYMS = project_synonyms()
queries = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=5).map("".join)


def searcher_of(built, fresh=(), removed=()):
    build = ProjectBuild.fit(ProjectData(built), ProjectSettings())
    return ProjectSearcher(build.search, build.content, fresh, removed)


def answer(searcher, query):
    reading = Reading.of(query, searcher.index, SYNONYMS)
    search = ProjectSearch(searcher, reading.parsed, every_project=True)
    return reading, search.total, {hit.id for hit in search.page("relevance", 20) if hit.is_exact}


def test_a_build_with_changes_laid_over_it_answers_as_a_new_build_would():
    overlaid = searcher_of(PROJECTS[:6], PROJECTS[6:], removed=[2, 3, 5])
    rebuilt = searcher_of([project for project in PROJECTS if project.id not in (2, 3, 5)])

    @given(queries)
    def check(query):
        reading, *_ = expected = answer(rebuilt, query)
        assert answer(overlaid, query) == expected
        assert all(substrings(query, SYNONYMS))
        assert reading.terms_in([query]) >= reading.parsed.terms
        assert snippets(PROJECTS[0], reading.parsed.required) == []

    check()
