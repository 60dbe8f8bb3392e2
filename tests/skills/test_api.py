from django.core.files.uploadedfile import SimpleUploadedFile

from skills.models import Skill


def found(api, query, **more):
    return [skill["name"] for skill in api.get("skills/", q=query, **more)["results"]]


def upload(api, content):
    return api.client.post("/api/v1/skills/extract/", {"file": SimpleUploadedFile("cv", content)})


def test_search_goes_through_aliases_and_typos(api):
    api.post("skills/", {"name": "Kubernetes", "aliases": ["K8s"], "category": "Cloud"})
    assert api.get("skills/", q="k8s") == {
        "results": [{"name": "Kubernetes", "aliases": ["K8s"], "category": "Cloud"}],
        "next": None,
    }
    assert found(api, "kubrenetes") == ["Kubernetes"]


def test_search_puts_what_people_hold_and_jobs_ask_for_first(api):
    api.post("skills/", [{"name": name} for name in ("Data Entry", "Data Analysis", "Data Modelling")])
    assert found(api, "dat") == ["Data Entry", "Data Analysis", "Data Modelling"]
    api.post("users/", [{"id": name, "skills": ["Data Modelling"]} for name in "ab"])
    api.post("jobs/", {"id": "j", "title": "Clerk", "skills": ["Data Analysis"]})
    assert found(api, "dat") == ["Data Modelling", "Data Analysis", "Data Entry"]


def test_pending_and_hidden_skills_are_neither_found_nor_extracted(api):
    Skill.objects.create(name="Pyrotechnics", key="pyrotechnics", status="hidden")
    api.post("skills/", {"name": "Python"})
    api.post("users/", {"id": "a", "skills": ["Pyramid building"]})
    assert found(api, "py") == found(api, "") == ["Python"]
    text = "Pyrotechnics, Pyramid building, Python"
    assert api.post("skills/extract/", {"text": text}) == {"results": [{"name": "Python", "count": 1}]}


def test_next_leads_through_every_match_once(api):
    api.post("skills/", [{"name": f"Welding {grade}"} for grade in "ABC"])
    first = api.get("skills/", q="weld", limit=2)
    last = api.client.get(first["next"]).json()
    assert [skill["name"] for skill in first["results"] + last["results"]] == ["Welding A", "Welding B", "Welding C"]
    assert last["next"] is None


def test_skills_are_counted_in_an_uploaded_file(api):
    api.post("skills/", [{"name": "SQL"}, {"name": "Node.js", "aliases": ["nodejs"]}])
    reply = upload(api, b"We run Node.js, with nodejs tooling and SQL.")
    assert reply.json() == {"results": [{"name": "Node.js", "count": 2}, {"name": "SQL", "count": 1}]}


def test_an_unreadable_or_huge_file_is_refused_with_its_cause(api, settings):
    reply = upload(api, b"%PDF-1.7 and then nothing")
    assert (reply.status_code, "damaged" in reply.json()["detail"]) == (400, True)
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    assert upload(api, bytes(2**20)).status_code == 413


def test_extraction_needs_text_of_a_bounded_size(api):
    for body in (None, {}, [], {"text": ["SQL"]}, {"text": "a" * 200_001}, {"text": "<div>" * 6_000}):
        reply = api.call("POST", "skills/extract/", body)
        assert (reply.status_code, "text" in reply.json()["detail"]) == (400, True)
    assert api.post("skills/extract/", {"text": ""}) == {"results": []}


def test_erasing_a_user_erases_the_wording_that_was_theirs_alone(api):
    api.post("users/", [{"id": "a", "skills": ["Carer to Ann Lee", "Busking"]}, {"id": "b", "skills": ["Busking"]}])
    api.ok("DELETE", "users/a/")
    assert [skill.name for skill in Skill.objects.all()] == ["Busking"]
