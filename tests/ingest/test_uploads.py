from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.models import User
from core import leases
from ingest import limits, uploads
from ingest.models import Upload
from jobs.models import Event, Job
from tests.support.forms import form_on

ADD = "/admin/ingest/upload/add/"
JOBS = "id,title\nj1,Nurse\nj2,Chef\n"
FOR_JOBS = ("add_upload", "add_job", "change_job")

pytestmark = pytest.mark.django_db


def staff(client, *rights):
    user = User.objects.create(email=f"{User.objects.count()}@example.org", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=rights))
    client.force_login(user)
    return client


@pytest.fixture
def boss(client):
    client.force_login(User.objects.create(email="boss@example.org", is_staff=True, is_superuser=True))
    return client


def send(client, kind, *texts, name="data.csv", **options):
    """And confirms what the preview proposes."""
    files = [SimpleUploadedFile(name, text.encode()) for text in texts]
    reply = client.post(ADD, {"kind": kind, "file": files, **options})
    if reply.status_code == 302 and reply.url != ADD:
        return client.post(reply.url, form_on(client.get(reply.url)) | {"_load": ""})
    return reply


def loaded(client, kind, *texts, **options):
    assert send(client, kind, *texts, **options).status_code == 302
    uploads.load_next()
    return Upload.objects.latest("pk")


def test_upload_waits_for_a_worker_is_loaded_and_its_files_are_removed(boss):
    page = send(boss, "jobs", "Ref,title\nj1,Nurse\n", "Ref,title\nj2,Chef\n", map="id=Ref\r\n", set="company=Acme").url
    paths = Upload.objects.get().paths
    assert "No worker has been heard from" in boss.get(page).text
    assert [default_storage.exists(path) for path in paths] == [True, True]
    uploads.load_next()
    assert dict(Job.objects.values_list("ref", "company")) == {"j1": "Acme", "j2": "Acme"}
    assert "Jobs: 2 created" in boss.get(page).text
    assert not any(map(default_storage.exists, paths))


def test_upload_lets_an_erased_id_return_only_when_asked(boss, api):
    api.post("users/", {"id": "ann"})
    api.ok("DELETE", "users/ann/")
    assert "1 dropped because their users were erased" in loaded(boss, "profiles", "id\nann\n").message
    assert 'name="readmit"' in boss.get(ADD).text
    assert "1 created" in loaded(boss, "profiles", "id\nann\n", readmit="on").message


def test_upload_keeps_no_users_id_from_the_column_for_it(boss):
    upload = loaded(boss, "profiles", "id,personalise\n4711.0,yes\n4712.0,perhaps\n", skip_invalid=True)
    report = default_storage.open(upload.report_path).read()
    assert "ids such as N.0" in upload.message
    assert "471" not in f"{upload.message}{upload.first_errors}{report}"


def test_uploads_are_loaded_in_the_order_sent_by_one_worker_at_a_time(boss):
    send(boss, "jobs", JOBS)
    send(boss, "events", "user,job,kind\nu1,j1,view\n")
    with leases.acquire("uploads"):
        uploads.load_next()
    assert not Job.objects.exists()
    uploads.load_next()
    uploads.load_next()
    assert Event.objects.count() == 1


def test_refused_upload_shows_its_errors_as_text_and_has_a_report(boss):
    upload = loaded(boss, "jobs", "id,title,status\nj1,Nurse,<script>\n" + "j2,,\n" * 150, name="=cmd().csv")
    page = boss.get(f"/admin/ingest/upload/{upload.pk}/change/").text
    assert (upload.status, Job.objects.count()) == ("refused", 0)
    assert "not &#x27;&lt;script&gt;&#x27;" in page
    assert "151 errors" in page
    report = boss.get(f"/admin/ingest/upload/{upload.pk}/report/").getvalue().decode("utf-8-sig").splitlines()
    assert (len(report), report[-1]) == (152, '"\'=cmd().csv","line 152","title","is required"')
    assert not default_storage.exists(upload.paths[0])


def test_options_reach_the_load(boss):
    text = "id,title,posted_at\nj1,Nurse,01/02/2024\nj2,,\n"
    assert "--date-order" in loaded(boss, "jobs", text, skip_invalid=True).message
    assert "dry run" in loaded(boss, "jobs", text, skip_invalid=True, date_order="mdy", dry_run=True).message
    assert loaded(boss, "jobs", text, skip_invalid=True, date_order="mdy").error_count == 1
    assert Job.objects.get().posted_at.month == 1


def test_form_refuses_bad_options_no_file_and_too_large_a_file(boss, monkeypatch):
    assert "is not a field of jobs" in send(boss, "jobs", JOBS, map="colour=x").text
    assert "This field is required" in send(boss, "jobs").text
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 10)
    assert "use the ingest command" in send(boss, "jobs", JOBS).text
    assert not Upload.objects.exists()


@pytest.mark.parametrize("lacking", FOR_JOBS)
def test_sending_needs_every_right(client, lacking):
    assert send(staff(client, *set(FOR_JOBS) - {lacking}), "jobs", JOBS).status_code == 403


def test_staff_send_and_see_only_their_own_kinds(boss):
    other = loaded(boss, "profiles", "id,personalise\nu1,perhaps\n", name="people.csv")
    client = staff(boss, *FOR_JOBS, "delete_upload")
    assert "valid choice" in send(client, "profiles", "id\nu1\n").text
    assert loaded(client, "jobs", JOBS, name="vacancies.csv").status == "done"
    listing = client.get("/admin/ingest/upload/", {"q": "csv"}).text
    assert "vacancies.csv" in listing
    assert "people.csv" not in listing
    for page in ("change", "report"):
        assert client.get(f"/admin/ingest/upload/{other.pk}/{page}/").status_code == 404
    client.post(f"/admin/ingest/upload/{other.pk}/delete/", {"post": "yes"})
    assert Upload.objects.count() == 2
    assert staff(client, "view_user").get(f"/admin/ingest/upload/{other.pk}/report/").status_code == 403
    assert staff(client, "view_user", "view_upload").get(f"/admin/ingest/upload/{other.pk}/report/").status_code == 200


def test_waiting_upload_can_be_cancelled_and_a_running_one_cannot(boss):
    send(boss, "jobs", JOBS)
    upload = Upload.objects.get()
    Upload.objects.update(status="storing")
    assert boss.post(f"/admin/ingest/upload/{upload.pk}/delete/", {"post": "yes"}).status_code == 403
    Upload.objects.update(status="waiting")
    boss.post(f"/admin/ingest/upload/{upload.pk}/delete/", {"post": "yes"})
    assert not default_storage.exists(upload.paths[0])


def test_upload_that_keeps_killing_its_worker_is_given_up(boss):
    send(boss, "jobs", JOBS)
    Upload.objects.update(status="storing", attempts=uploads.MAX_ATTEMPTS)
    uploads.load_next()
    upload = Upload.objects.get()
    assert (upload.status, default_storage.exists(upload.paths[0])) == ("failed", False)


def test_upload_whose_file_has_gone_says_so(boss):
    send(boss, "jobs", JOBS)
    default_storage.delete(Upload.objects.get().paths[0])
    uploads.load_next()
    assert "No such file" in Upload.objects.get().message


def test_old_upload_is_forgotten_with_its_report(boss):
    old, recent = (loaded(boss, "jobs", "id,title\nj1,\n") for _ in range(2))
    Upload.objects.filter(pk=old.pk).update(finished_at=timezone.now() - timedelta(days=31))
    uploads.sweep()
    assert list(Upload.objects.all()) == [recent]
    assert [default_storage.exists(upload.report_path) for upload in (old, recent)] == [False, True]


def test_upload_that_the_storage_does_not_take_is_refused_in_words(boss, settings, tmp_path):
    (tmp_path / "not-a-folder").touch()
    storage = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "not-a-folder"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}

    page = boss.get(send(boss, "jobs", JOBS).url)

    assert "The storage did not take data.csv" in page.text
    assert not Upload.objects.exists()
