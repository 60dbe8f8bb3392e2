import pytest

from recommender.builds.models import SynonymGroup
from tests.support.site import words
from tests.support.traffic import staff

SYNONYMS = "/admin/builds/synonymgroup/"


@pytest.fixture
def editor(api):
    api.post("jobs/", [{"id": "wire", "title": "Electrician"}, {"id": "wood", "title": "Carpenter"}])
    return staff("all")


def exact(api, query):
    return [result["id"] for result in api.get("jobs/", q=query)["results"] if result["match"] == "exact"]


def test_search_follows_a_synonym_as_it_is_added_changed_and_deleted(api, editor):
    assert exact(api, "sparky") == []
    assert "sparky</textarea>" in editor.get(f"{SYNONYMS}add/?phrases=sparky").text
    editor.post(f"{SYNONYMS}add/", {"phrases": "sparky\r\nElectrician, electricians\n"})
    group = SynonymGroup.objects.get()
    assert (group.phrases, exact(api, "sparkies")) == (["sparky", "Electrician"], ["wire"])
    editor.post(f"{SYNONYMS}{group.pk}/change/", {"phrases": "wood butcher\ncarpenter"})
    assert (exact(api, "sparky"), exact(api, "wood butcher")) == ([], ["wood"])
    editor.post(f"{SYNONYMS}{group.pk}/delete/", {"post": "yes"})
    assert exact(api, "wood butcher") == []


@pytest.mark.parametrize(
    ("phrases", "refusal"),
    [
        ("", "at least two phrases"),
        ("Joiner\njoiners", "at least two phrases"),
        ("joiner\n???", "“???” has no word"),
        ("joiner\nof the", "“of the” has no word"),
        ("joiner\none who works with wood", "A phrase may have 4 words"),
        ("joiner\n" + "x" * 300, "the limit is 200"),
        (",".join(f"grade{n}" for n in range(14)), "would have 13 synonyms"),
        ("cook\nchef\nbaker", "“cook” would have 13 synonyms"),
    ],
)
def test_a_group_that_search_could_not_use_is_refused(editor, phrases, refusal):
    SynonymGroup.objects.create(phrases=["cook", *(f"cook{n}" for n in range(11))])
    assert refusal in words(editor.post(f"{SYNONYMS}add/", {"phrases": phrases}))
    assert SynonymGroup.objects.count() == 1


def test_the_list_is_searched_in_any_script(editor):
    SynonymGroup.objects.bulk_create(SynonymGroup(phrases=each) for each in (["Pâtissier", "baker"], ["厨师", "cook"]))
    found = [editor.get(SYNONYMS, {"q": term}).context["cl"].result_list for term in ("patiss", "厨")]
    assert [list(map(str, groups)) for groups in found] == [["Pâtissier, baker"], ["厨师, cook"]]
