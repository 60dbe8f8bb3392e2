import csv
import os

import pytest
from django.core.management import CommandError

from core.records.batch import write
from jobs.models import Event, Job
from jobs.records import JOBS
from projects.models import Project
from recommender.builds.models import Recommender
from skills.models import Skill

TWO_JOBS = "id,title\nj1,Nurse\nj2,Chef\n"


def titles():
    return dict(Job.objects.values_list("ref", "title"))


def open_jobs():
    return set(Job.objects.open().values_list("ref", flat=True))


def feed(*refs):
    return "id,title\n" + "".join(f"{ref},Nurse\n" for ref in refs)


def test_summary_counts_what_changed_and_names_ignored_columns(ingest):
    ingest("jobs", TWO_JOBS)
    said = ingest("jobs", "job_id,title,Recruiter\nj1,Nurse,Ann\nj2,Cook,Bo\n007,Spy,M\n")
    assert said == ("Jobs: 1 created, 1 updated, 1 unchanged.\nIgnored columns: Recruiter.\n", "")
    assert titles() == {"j1": "Nurse", "j2": "Cook", "007": "Spy"}


def test_column_left_out_keeps_its_value_and_an_empty_cell_clears_it(ingest):
    ingest("jobs", "id,title,company,location\nj1,Nurse,Acme,Leeds\n")
    ingest("jobs", "id,location\nj1,\n")
    assert Job.objects.values_list("title", "company", "location").get() == ("Nurse", "Acme", "")


def test_invalid_record_in_the_last_file_stores_nothing_and_is_named(ingest):
    good = ingest.file(feed(*range(1500)))
    said = ingest.refused("jobs", 'id,title,salary_min\na,"Two\nlines",1\n\nb,,lots\n', good)
    assert "data.csv, line 5: salary_min must be a number" in said
    assert "data.csv, line 5: title is required" in said
    assert "1 of 1,502 records" in said
    assert not Job.objects.exists()


def test_skip_invalid_stores_the_rest_and_reports_the_others(ingest):
    said = ingest("jobs", "id,title\nj1,Nurse\nj2,\nj3,Cook,extra\n", "--skip-invalid")
    assert titles() == {"j1": "Nurse"}
    assert "2 skipped as invalid" in said.out
    assert "line 3: title is required" in said.err
    assert "line 4: record has 3 cells, and the header has 2" in said.err


def test_report_lists_every_fault_and_keeps_formulas_as_text(ingest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=1+1.csv").write_text("id,title\n" + "j,\n" * 1200)
    said = ingest.run("jobs", "=1+1.csv", "--skip-invalid", "--report", "faults.csv")
    rows = list(csv.reader((tmp_path / "faults.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[-1]) == (1201, ["'=1+1.csv", "line 1201", "title", "is required"])
    assert said.err.splitlines()[1000:] == ["There are more. faults.csv lists them all."]


def test_report_never_overwrites_the_input(ingest):
    path = ingest.file(TWO_JOBS)
    with pytest.raises(CommandError, match="--report"):
        ingest.run("jobs", path, "--report", path)
    assert "2 created" in ingest.run("jobs", path).out


def test_dry_run_stores_nothing_and_says_what_a_full_feed_would_close(ingest):
    ingest("jobs", TWO_JOBS)
    said = ingest("jobs", "id,title,skills\nj1,Nurse,Triage\nj3,Vet,\n", "--dry-run", "--full")
    assert "2 valid, 1 would be closed" in said.out
    assert open_jobs() == {"j1", "j2"}
    assert not Skill.objects.exists()


def test_map_and_set_fill_fields(ingest):
    text = "Ref,Position,title,company\nr1,Nurse,Ms,Old\n"
    said = ingest("jobs", text, "--map", "id=ref", "--map", "title=Position", "--set", "company=Acme")
    assert Job.objects.values_list("ref", "title", "company").get() == ("r1", "Nurse", "Acme")
    assert "Ignored columns: title, company." in said.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--map", "title"], "equals sign"),
        (["--map", "colour=x"], "'colour' is not a field of jobs"),
        (["--map", "company=Firm"], "no column 'Firm' for company. The columns are: id, title"),
        (["--set", "status=gone"], "--set status must be one of open, closed"),
        (["--set", "title=a", "--map", "title=id"], "both"),
        (["--set", "title=a", "--set", "title=b"], "twice"),
        (["--encoding", "base64"], "not a known encoding"),
        (["--starter"], "--starter is for skills"),
    ],
)
def test_bad_option_is_refused(ingest, options, cause):
    assert cause in ingest.refused("jobs", TWO_JOBS, *options)


def test_missing_file_and_folder_are_refused(ingest, tmp_path):
    with pytest.raises(CommandError, match=r"nowhere\.csv: No such file"):
        ingest.run("jobs", "nowhere.csv")
    with pytest.raises(CommandError, match="Is a directory"):
        ingest.run("jobs", str(tmp_path))


def test_kind_that_is_switched_off_is_refused(ingest, settings):
    settings.KINDRED_FEATURES = frozenset({"projects"})
    assert "KINDRED_FEATURES" in ingest.refused("jobs", TWO_JOBS)


def test_pipe_is_read(ingest):
    reading, writing = os.pipe()
    os.write(writing, TWO_JOBS.encode())
    os.close(writing)
    ingest.run("jobs", f"/dev/fd/{reading}")
    os.close(reading)
    assert len(titles()) == 2


def test_missing_column_lists_the_columns_and_the_map_to_use(ingest):
    said = ingest.refused("jobs", "id,Job Title\nj1,Nurse\n")
    assert "The columns are: id, Job Title" in said
    assert "--map title='Job Title'" in said
    assert "--map user=COLUMN" in ingest.refused("events", "who,kind\nann,search\n", "--skip-invalid")


def test_two_columns_for_one_field_need_a_choice(ingest):
    text = "id,job_id,title\n1,j1,Nurse\n"
    assert "--map id=id" in ingest.refused("jobs", text)
    ingest("jobs", text, "--map", "id=job_id")
    assert titles() == {"j1": "Nurse"}


def test_later_record_wins_across_batches_and_the_earlier_is_never_stored(ingest):
    text = "id,title\nj1,First\n" + "".join(f"{n},Nurse\n" for n in range(1100)) + "j1,Last\n"
    assert "1,101 created, 0 updated, 0 unchanged, 1 repeated" in ingest("jobs", text).out
    assert titles()["j1"] == "Last"
    assert "0 updated" in ingest("jobs", text).out


def test_jobs_without_ids_load_again_without_duplicates_in_any_format(ingest):
    ingest("jobs", "title,salary_min,skills,url\nNurse,2000,A|B,\nNurse,3000,A|B,\n")
    again = '[{"salary_min": 3000.0, "title": "Nurse", "skills": ["A", "B"], "status": "closed"}]'
    assert "0 created, 1 updated" in ingest("jobs", again, name="again.json").out
    assert dict(Job.objects.values_list("salary_min", "status")) == {2000: "open", 3000: "closed"}


def test_id_is_derived_only_when_no_record_has_one(ingest):
    said = ingest.refused("jobs", '{"title": "Nurse"}\n{"id": "j2", "title": "Chef"}\n', name="a.jsonl")
    assert "line 1: id is required" in said


def test_events_without_ids_or_times_are_stored_once_however_often_the_file_is_loaded(ingest):
    ingest("jobs", TWO_JOBS)
    text = "user_id,job_id,kind\n" + "".join(f"u,j1,{kind}\n" for kind in ("save", "unsave", "save", "view", "view"))
    ingest("events", text)
    assert "0 created" in ingest("events", text).out
    assert list(Event.objects.order_by("pk").values_list("kind", flat=True)) == ["save", "unsave", "save", "view"]


def test_event_for_an_unknown_job_is_refused(ingest):
    assert "line 2: job 'j9' is not a known job" in ingest.refused("events", "user,job,kind\nu,j9,view\n")


def test_full_feed_closes_what_it_lacks_touches_nothing_else_and_reopens_what_returns(ingest):
    write(JOBS, [{"id": "api", "title": "Sent through the API"}])
    ingest("jobs", feed("a", "b", "c"), "--full")
    revision = Job.objects.get(ref="a").revision
    assert "2 unchanged, 1 closed" in ingest("jobs", feed("a", "b"), "--full").out
    assert open_jobs() == {"api", "a", "b"}
    assert Job.objects.get(ref="a").revision == revision
    ingest("jobs", "id,company\nc,Acme\n")
    assert "c" not in open_jobs()
    assert "1 reopened" in ingest("jobs", feed("a", "b", "c"), "--full").out
    assert open_jobs() == {"api", "a", "b", "c"}


def test_full_feed_does_not_close_a_job_whose_row_is_skipped(ingest):
    ingest("jobs", feed("a", "b", "c", "d"))
    ingest("jobs", "id,title\na,Nurse\nb,\nc,Nurse,night\n", "--full", "--skip-invalid")
    assert open_jobs() == {"a", "b", "c"}


@pytest.mark.parametrize("left", [0, 4])
def test_feed_that_shrank_sharply_is_refused_unless_allowed(ingest, left):
    ingest("jobs", feed(*range(10)))
    assert "--allow-shrink" in ingest.refused("jobs", feed(*range(left)), "--full")
    assert len(open_jobs()) == 10
    ingest("jobs", feed(*range(left)), "--full", "--allow-shrink")
    assert len(open_jobs()) == left


def test_full_feed_unlists_projects_and_is_not_for_other_kinds(ingest):
    both = "id,access,name\np1,public,Adder\np2,public,Counter\n"
    ingest("projects", both)
    ingest("projects", "id,access,name\np1,public,Adder\n", "--full")
    assert [project.ref for project in Project.objects.listable()] == ["p1"]
    ingest("projects", both, "--full")
    assert Project.objects.listable().count() == 2
    assert "--full is for jobs and projects" in ingest.refused("profiles", "id\nu1\n", "--full")


def test_load_requests_a_rebuild_to_the_recommenders_that_learn_from_it(ingest):
    ingest("profiles", "id,skills\nu1,SQL\n")
    assert set(Recommender.objects.exclude(pending_since=None).values_list("name", flat=True)) == {"skills", "jobs"}


def test_starter_vocabulary_loads(ingest):
    ingest.run("skills", "--starter")
    assert Skill.objects.filter(status=Skill.Status.ACTIVE).count() >= 1000


def test_first_job_is_read_with_the_skills_that_the_last_one_brings(ingest):
    rows = "".join(f"{n},Nurse,\n" for n in range(300))
    ingest("jobs", f"id,title,skills\nfirst,Kubernetes engineer,\n{rows}last,Operator,Kubernetes\n")
    assert [link.skill.name for link in Job.objects.get(ref="first").job_skills.all()] == ["Kubernetes"]


def test_large_batch_of_events_sees_jobs_that_were_added_since_the_last(ingest):
    events = "user,job,kind\n" + "".join(f"u,{n},view\n" for n in range(50))
    ingest("jobs", feed(*range(49)))
    assert "line 51: job '49' is not a known job" in ingest.refused("events", events)
    ingest("jobs", feed(49))
    ingest("events", events)
    assert sorted(map(int, Event.objects.values_list("job__ref", flat=True))) == list(range(50))


def test_ids_that_pandas_wrote_as_decimals_are_pointed_out(ingest):
    said = ingest("projects", "id,access,author\n1,public,5.0\n2,public,\n3,public,12.0\n").out
    assert "author holds ids such as N.0, which is another id than N." in said
    assert "such as" not in ingest("projects", "id,access,author\n1,public,5.0\n2,public,v2\n").out


def test_count_is_read_in_the_one_way_that_makes_it_whole(ingest):
    ingest("projects", "id;access;views\np1;public;15.300\n")
    assert Project.objects.get().views == 15_300
