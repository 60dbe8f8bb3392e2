import gzip
import html
import io
import json
import re
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest
from django.contrib.auth.models import Permission
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.models import User
from ingest import previews, uploads
from ingest.models import Upload
from ingest.sources.models import JobSource
from jobs.models import Job
from tests.support.forms import form_on

WELDERS = (
    "Ref No,Job name,Employer,Town,Pay,Recruiter\n"
    "W1,Welder,Acme,Hull,£15 an hour,Ann\nW2,Welder,Bolt,York,£31k a year,Bo\nW3,Welder,Cog,Bath,Competitive,Cy\n"
)
FEEDS = Path(__file__).parent / "feeds"


class Draft:
    """An upload, on its preview page."""

    def __init__(self, client, content, kind="jobs", **options):
        file = SimpleUploadedFile("data", content.encode() if isinstance(content, str) else content)
        self.client = client
        self.url = client.post("/admin/ingest/upload/add/", {"kind": kind, "file": file, **options}).url
        self.page = client.get(self.url)

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.page.text)).split())

    def _menus(self):
        return {menu.label: menu for menu, _ in self.page.context["choices"]}

    @property
    def mapping(self):
        return {column: menu.value() for column, menu in self._menus().items()}

    def press(self, button, columns=None, **values):
        chosen = {self._menus()[column].name: field for column, field in (columns or {}).items()}
        self.page = self.client.post(self.url, form_on(self.page) | chosen | values | {button: ""}, follow=True)

    def load(self, columns=None, **values):
        self.press("_load", columns, **values)
        uploads.load_next()
        self.page = self.client.get(self.url)
        return Upload.objects.latest("pk")


def jobs(*fields):
    return list(Job.objects.order_by("ref").values_list(*fields))


def test_columns_are_matched_and_shown_before_anything_is_stored(admin_client):
    draft = Draft(admin_client, WELDERS)
    uploads.load_next()
    assert not Job.objects.exists()
    expected = {"Ref No": "id", "Job name": "title", "Employer": "company", "Town": "location", "Pay": "salary"}
    assert draft.mapping == expected | {"Recruiter": ""}
    assert "W2 Welder Bolt York 31000 31000 year GBP" in draft.text
    assert "Ignored columns: Recruiter." in draft.text
    assert "made up" not in draft.text
    assert draft.load().status == "done"
    assert jobs("ref", "company", "salary_max") == [("W1", "Acme", 15), ("W2", "Bolt", 31_000), ("W3", "Cog", None)]


def test_preview_says_when_ids_will_be_made_up_and_takes_no_repeating_column_for_them(admin_client):
    draft = Draft(admin_client, "Ref,title,company\nx,Cook,Inn\nx,Chef,Inn\n")
    assert draft.mapping["Ref"] == ""
    assert "ids will be made up" in draft.text
    draft.press("_show", {"Ref": "id"})
    assert "Repeats among the first 2: 1." in draft.text


def test_choices_are_remembered_for_the_same_columns_but_set_values_are_not(admin_client):
    Draft(admin_client, WELDERS).load({"Town": "", "Recruiter": "category"}, set="level=senior")
    again = Draft(admin_client, WELDERS.replace("W1", "W9"))
    assert (again.mapping["Town"], again.mapping["Recruiter"]) == ("", "category")
    again.load()
    assert jobs("ref", "location", "categories", "level")[-1] == ("W9", "", ["Ann"], "")


def test_source_keeps_its_mapping_though_its_file_gains_and_loses_columns(admin_client):
    Draft(admin_client, WELDERS, source="agency").load({"Recruiter": "category"})
    assert JobSource.objects.get().mapping["columns"]["category"] == "Recruiter"
    changed = "Ref No,Job name,Recruiter,Notes\nW4,Fitter,Di,x\n"
    assert Draft(admin_client, changed, source="agency").load().status == "done"
    assert jobs("ref", "categories")[-1] == ("agency:W4", ["Di"])


def test_column_with_a_fields_own_name_can_be_ignored_or_given_to_another(admin_client):
    draft = Draft(admin_client, "id,job_id,title,status,company\n1,j1,Cook,Draft,Hull\n")
    draft.press("_load")
    assert "Only one column can be id" in draft.text
    assert draft.load({"id": "", "status": "", "company": "location"}).status == "done"
    assert jobs("ref", "company", "location") == [("j1", "", "Hull")]


def test_nested_values_are_offered_by_their_paths(admin_client):
    draft = Draft(admin_client, json.dumps([{"id": "j", "title": "Cook", "location": {"name": "Hull", "code": 1}}]))
    assert (draft.mapping["location.name"], draft.mapping["location.code"]) == ("location", "")
    draft.load()
    assert jobs("location") == [("Hull",)]


@pytest.mark.parametrize("name", sorted(path.name for path in FEEDS.iterdir()))
def test_publishers_feed_is_shown_and_needs_no_mapping(admin_client, name):
    draft = Draft(admin_client, gzip.compress((FEEDS / name).read_bytes()))
    assert "Its format is" in draft.text
    assert len(draft.page.context["rows"]) >= 2
    upload = draft.load()
    assert (upload.status, upload.options["columns"]) == ("done", {})


def test_bad_row_is_named_with_all_its_faults_before_and_after_the_load(admin_client):
    draft = Draft(admin_client, 'id,title,description,url,posted_at\na,Cook,"x\ny",,\nb,<b>Chef,,nowhere,never\n')
    named = r"Row 3, “<b>Chef” posted_at must be a date.* url must be an http"
    assert re.search(named, draft.text)
    assert draft.load().status == "refused"
    assert re.search(named, draft.text)


def test_ambiguous_dates_and_a_choice_of_sheets_are_settled_on_the_page(admin_client):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("June")):
        sheet.append(["id", "title", "Closing date"])
        sheet.append([sheet.title, "Cook", "01/02/2090"])
    book.save(file := io.BytesIO())
    draft = Draft(admin_client, file.getvalue())
    assert "Choose one with --sheet" in draft.text
    draft.press("_load", sheet="June")
    assert "ambiguous" in draft.text
    draft.press("_show", date_order="dmy")
    assert "June Cook 1 Feb 2090" in draft.text


def test_preview_reads_only_the_start_of_a_large_file(admin_client, monkeypatch):
    monkeypatch.setattr(previews, "_HEAD_BYTES", 100_000)
    job = f"<job><referencenumber>j</referencenumber><title>Cook</title><x>{'x' * 1000}</x></job>"
    draft = Draft(admin_client, f"<source>{job * 300}</source>")
    assert (draft.page.context["preview"].problem, len(draft.page.context["rows"])) == ("", 5)


def test_load_that_stores_nothing_does_not_end_as_done(admin_client):
    text = "id,title\nj,Cook\n"
    assert Draft(admin_client, text, dry_run="on").load().status == "checked"
    assert Draft(admin_client, "id,title\nj,\n").load(skip_invalid="on").status == "empty"
    assert Draft(admin_client, "id,title\n").load().status == "empty"
    assert [Draft(admin_client, text).load().status for _ in "12"] == ["done", "unchanged"]


def test_second_press_of_load_changes_nothing(admin_client):
    draft = Draft(admin_client, WELDERS)
    form = form_on(draft.page) | {"_load": "", "dry_run": "on"}
    draft.load()
    assert admin_client.post(draft.url, form).url == draft.url
    upload = Upload.objects.get()
    assert (upload.status, upload.options["dry_run"]) == ("done", False)


def test_staff_who_may_only_view_neither_see_a_drafts_rows_nor_load_it(admin_client, client):
    draft = Draft(admin_client, WELDERS)
    viewer = User.objects.create(email="viewer@example.org", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__in=["view_upload", "view_job"]))
    client.force_login(viewer)
    assert "Welder" not in client.get(draft.url).text
    assert client.post(draft.url, form_on(draft.page) | {"_load": ""}).status_code == 403


def test_draft_holds_up_no_other_upload_and_is_deleted_after_a_day(admin_client):
    Draft(admin_client, WELDERS)
    forgotten = Upload.objects.get()
    assert Draft(admin_client, "id,title\nj,Cook\n").load().status == "done"
    Upload.objects.update(sent_at=timezone.now() - timedelta(hours=25))
    uploads.sweep()
    assert (Upload.objects.get().status, default_storage.exists(forgotten.paths[0])) == ("done", False)
