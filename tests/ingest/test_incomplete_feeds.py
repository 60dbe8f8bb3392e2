"""Files that were cut short, and whole ones that look like them."""

import gzip

import pytest
from django.core.management import CommandError

from jobs.models import Job
from projects.models import Project

PAY = "id,title,salary_min\na,Nurse,30000\nb,Chef,28000\nc,Welder,45000\nd,Vet,52000\n"
FEEDS = {
    "number": PAY,
    "text": "id,title\r\na,Nurse\r\nb,Chef\r\nc,Site Manager\r\nd,Vet\r\n",
    "date": "id;title;expires_at\na;Nurse;\nb;Chef;2099-01-25\nc;Welder;2099-01-15\nd;Vet;2099-02-20\n",
    "list": "id,title,skills\na,Nurse,Triage\nb,Chef,\nc,Coder,SQL|Python\nd,Vet,Surgery\n",
    "id": "title,id\nNurse,1\nNurse,2\nNurse,12\nNurse,123\n",
    "no id": "title,salary_min\nNurse,30000\nChef,28000\nWelder,45000\nVet,52000\n",
    "quoted": '"id","title"\n"a","Nurse"\n"b","Chef"\n"c","Welder"\n"d","Vet"\n',
    "lines": "".join(f'{{"id": "{ref}", "title": "Nurse", "salary_min": 45000}}\n' for ref in "abcd"),
}


def stored():
    return list(Job.objects.order_by("ref").values_list("ref", "title", "salary_min", "status", "revision"))


def open_jobs():
    return "".join(sorted(Job.objects.open().values_list("ref", flat=True)))


@pytest.mark.parametrize("options", [[], ["--skip-invalid"]])
@pytest.mark.parametrize("form", FEEDS)
def test_full_feed_cut_anywhere_within_a_record_changes_nothing(ingest, form, options):
    text, name = FEEDS[form], "a.jsonl" if form == "lines" else "a.csv"
    ingest("jobs", text, "--full", name=name)
    before = stored()
    *first, third, _ = text.splitlines(keepends=True)
    for length in range(1, len(third.rstrip())):
        ingest.refused("jobs", "".join(first) + third[:length], "--full", *options, name=name)
        assert stored() == before


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())]
)
@pytest.mark.parametrize("options", [["--full"], ["--full", "--allow-shrink"], []])
def test_number_that_was_cut_is_named_with_the_way_on(ingest, pack, options):
    ingest("jobs", PAY)
    cut = PAY[: PAY.index("45000") + 2]

    said = ingest.refused("jobs", pack(cut), *options)

    assert "cut short: it stops in line 4 with no line break, and has 45 for salary_min where 45000 is stored" in said
    assert "end it with a line break" in said
    ingest("jobs", pack(f"{cut}\n"), *options)
    assert Job.objects.get(ref="c").salary_min == 45


def test_cut_in_the_very_last_number_is_refused_although_the_pay_has_risen(ingest):
    ingest("jobs", PAY)
    assert "cut short" in ingest.refused("jobs", PAY.replace("52000\n", "550"), "--full")


def test_cut_in_a_new_job_closes_nothing(ingest):
    ingest("jobs", PAY)
    cut = PAY.replace("d,Vet,52000\n", "new,Pilot,9")

    said = ingest.refused("jobs", cut, "--full")

    assert "may be cut short: it stops in line 5" in said
    assert "1 of the 4 listed jobs would go" in said
    assert "1 closed" in ingest("jobs", cut, "--full", "--allow-shrink").out


@pytest.mark.parametrize("form", [form for form in FEEDS if "id" not in form])
def test_whole_feed_with_no_last_line_break_loads_and_closes_what_it_lacks(ingest, form):
    text, name = FEEDS[form].rstrip(), "a.jsonl" if form == "lines" else "a.csv"
    assert "4 created" in ingest("jobs", text, "--full", name=name).out

    ingest("jobs", text.rpartition("\n")[0].rstrip(), "--full", name=name)

    assert open_jobs() == "abc"


def test_whole_feed_with_no_last_line_break_may_change_or_add_its_last_job(ingest):
    ingest("jobs", PAY)
    assert "1 updated" in ingest("jobs", PAY.replace("52000\n", "48000"), "--full").out
    assert "1 created" in ingest("jobs", f"{PAY}e,Cleaner,12", "--full").out


@pytest.mark.parametrize(("empty", "name"), [("id,title\n", "b.csv"), ("id,tit", "b.csv"), ("[]", "b.json")])
def test_file_with_no_records_does_not_close_its_sources_jobs(ingest, empty, name):
    first = ingest.file(PAY)
    ingest.run("jobs", first, ingest.file("id,title\ne,Pilot\n"), "--full")

    with pytest.raises(CommandError, match=rf"(?s){name} holds no jobs.*1 of the 5 listed.*--allow-shrink"):
        ingest.run("jobs", first, ingest.file(empty, name), "--full")

    assert open_jobs() == "abcde"
    ingest.run("jobs", first, ingest.file(empty, name), "--full", "--allow-shrink")
    assert "4 unchanged" in ingest.run("jobs", first, ingest.file(empty, name), "--full").out
    assert open_jobs() == "abcd"


def test_projects_are_judged_alike(ingest):
    ingest("projects", "id,access,views\np1,public,7\np2,public,1200\np3,public,3\n")
    assert "has 12 for views" in ingest.refused("projects", "id,access,views\np1,public,7\np2,public,12", "--full")
    assert Project.objects.public().count() == 3


def test_ids_that_turn_into_decimals_are_refused(ingest, api):
    ingest("jobs", "id,title\n1,Nurse\n2,Chef\n")
    api.post("users/", {"id": "7"})
    api.ok("DELETE", "users/7/")

    assert "another id than the 1 that" in ingest.refused("jobs", "id,title\n1.0,Nurse\n2.0,Chef\n", "--full")
    assert "another id than the N that" in ingest.refused("profiles", "id\n7.0\n")
    assert "another id than the N that" in ingest.refused("events", "user,job,kind\n7.0,1,view\n")
    assert open_jobs() == "12"
