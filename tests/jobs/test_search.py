import pytest


@pytest.fixture
def found(api):
    api.post("skills/", {"name": "Kubernetes", "aliases": ["K8s"]})
    api.post(
        "jobs/",
        [
            {"id": "title", "title": "Welder", "location": "São Paulo"},
            {"id": "text", "title": "Fitter", "description": "<p>You work beside <b>welders</b>.</p>"},
            {"id": "closed", "title": "Welder", "status": "closed"},
            {"id": "cpp", "title": "Developer", "skills": ["C++"]},
            {"id": "csharp", "title": "C# Developer"},
            {"id": "c", "title": "Firmware Developer", "skills": ["C"]},
            {"id": "it", "title": "IT Manager", "company": "O'Neill & Sons", "skills": ["Kubernetes"]},
            {"id": "korean", "title": "디자이너 채용"},
        ],
    )
    return lambda query, **more: [job["id"] for job in api.get("jobs/", q=query, **more)["results"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("welders", ["title", "text"]),
        ("welder sao paulo", ["title"]),
        ("C++", ["cpp"]),
        ("c#", ["csharp"]),
        ("C", ["c"]),
        ("k8s", ["it"]),
        ("IT", ["it"]),
        ("o'neill", ["it"]),
        ("디자이너", ["korean"]),
        ("welder firmware", []),
    ],
)
def test_search_finds_open_jobs_with_every_word_best_first(found, query, expected):
    assert found(query) == expected


@pytest.mark.parametrize("query", ['"', "welder OR", "NEAR(", "title:welder", "* & | ! \\", "'; --", "%s %(x)s"])
def test_search_operators_are_only_text(found, query):
    assert found(query) == []


def test_pages_run_on_from_headlines_into_descriptions(api, found):
    api.post("jobs/", [{"id": f"lead{n}", "title": "Lead", "company": "Welders Ltd"} for n in range(2)])

    pages = [found("welder", limit=1, offset=offset) for offset in range(5)]

    assert pages == [["title"], ["lead1"], ["lead0"], ["text"], []]


def test_edit_reaches_the_index_and_filters_narrow_it(api, found):
    api.ok("PATCH", "jobs/text/", {"description": "Pipes.", "location": "Hull"})

    assert found("welder") == ["title"]
    assert (found("pipe", location="hull"), found("pipe", location="hul")) == (["text"], [])


def test_place_of_punctuation_alone_matches_no_job(found):
    assert found("", location="?!") == []
