import json
import re
from urllib.parse import quote

import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import User
from core.models import AccountMail
from jobs.models import Delivery, Event
from portal.accounts.adapter import Adapter
from recommender.experiments.models import Impression
from skills.models import UserSkill
from tests.support.site import EMAIL, FIELDS, PASSWORD, events_of, listed, make_member, signs_in, words

pytestmark = pytest.mark.django_db


def test_sign_up_needs_no_mail_server_and_leads_to_onboarding(client):
    reply = client.post("/accounts/signup/", {"email": "Ada@Example.org", "password1": PASSWORD})
    assert reply.url == "/onboarding/"
    assert get_user(client).email == EMAIL
    assert not AccountMail.objects.exists()


def test_a_second_sign_up_with_one_address_is_refused(client):
    User.objects.create_user(EMAIL, PASSWORD)
    reply = client.post("/accounts/signup/", {"email": EMAIL.upper(), "password1": "another three words"})
    assert "already registered" in words(reply)
    assert User.objects.count() == 1


def test_a_sign_up_that_is_overtaken_by_its_twin_is_refused(transactional_db, client, monkeypatch):
    def overtaken(adapter, request):
        User.objects.create_user(EMAIL, PASSWORD)
        return User()

    monkeypatch.setattr(Adapter, "new_user", overtaken)
    assert "already registered" in words(client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD}))


@pytest.mark.parametrize("odd", ["a\0b@example.org", "a" * 300 + "@example.org", "z" * 40], ids=["nul", "long", "word"])
def test_no_address_or_key_breaks_an_accounts_page(client, with_mail, odd):
    keyed = (f"password/reset/key/{'z' * 40}-{quote(odd)}/", f"confirm-email/{quote(odd)}/")
    for page in ("signup/", "login/", "password/reset/", *keyed):
        form = {"email": odd, "login": odd, "password": PASSWORD, "password1": PASSWORD, "next": odd}
        assert client.post(f"/accounts/{page}", form).status_code < 400
    assert not User.objects.exists()


def test_signing_up_does_not_take_over_a_user_from_the_api(api, client, with_mail):
    api.post("users/", {"id": EMAIL, "skills": ["Triage"]})
    client.post("/accounts/password/reset/", {"email": EMAIL})
    assert not AccountMail.objects.exists()
    client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD, "ref": EMAIL, "is_staff": "on"})
    newcomer = get_user(client)
    assert (newcomer.ref == EMAIL, newcomer.is_staff, newcomer.user_skills.count()) == (False, False, 0)
    assert not User.objects.get(ref=EMAIL).has_usable_password()


def test_five_wrong_passwords_lock_an_account_for_a_while(ada):
    assert signs_in()
    assert not any(signs_in(password=f"guess {n}") for n in range(5))
    assert not signs_in()


def test_the_admins_sign_in_has_the_same_limit():
    User.objects.create_superuser(EMAIL, PASSWORD)

    def attempt(password):
        return Client().post("/admin/login/", {"username": EMAIL, "password": password, "next": "/admin/"}).status_code

    assert [attempt(PASSWORD), *(attempt("guess") for _ in range(5)), attempt(PASSWORD)] == [302] + [200] * 6


def test_behind_a_proxy_one_persons_mistakes_do_not_lock_out_another(ada, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    for n in range(10):
        signs_in(f"nobody{n}@example.org", x_forwarded_for="192.0.2.1")
    assert not signs_in(x_forwarded_for="192.0.2.1")
    assert signs_in(x_forwarded_for="192.0.2.2")


def test_without_a_mail_server_the_reset_page_says_so(ada):
    for reply in (
        Client().get("/accounts/password/reset/"),
        Client().post("/accounts/password/reset/", {"email": EMAIL}),
    ):
        assert "cannot send email" in words(reply)
    assert not AccountMail.objects.exists()


def test_a_password_is_changed(ada, client):
    change = {"oldpassword": PASSWORD, "password1": "a new long secret", "password2": "a new long secret"}
    assert client.post("/accounts/password/change/", change).url == "/accounts/"
    assert (signs_in(), signs_in(password="a new long secret")) == (False, True)


def test_without_a_mail_server_an_address_changes_at_once(client):
    client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD})
    assert "not your password" in words(client.post("/accounts/email/", {"email": "new@example.org", "password": "x"}))
    client.post("/accounts/email/", {"email": "New@example.org", "password": PASSWORD})
    assert (signs_in(), signs_in("new@example.org"), AccountMail.objects.count()) == (False, True, 0)


def test_another_accounts_address_cannot_be_taken(api, ada, client):
    make_member(api, "bob@example.org")
    assert "Another account" in words(
        client.post("/accounts/email/", {"email": "BOB@example.org", "password": PASSWORD})
    )


def test_with_personalisation_off_nothing_is_watched_and_the_list_is_a_strangers(ada, client):
    assert listed(client.get("/"))[0].startswith("nurse/")
    client.post("/accounts/personalise/", {"personalise": "off"})
    client.get("/jobs/chef/0/")
    client.get("/jobs/", {"q": "chef"})
    client.post("/job/save/chef/1/")
    assert events_of(ada) == [("save", "chef/1")]
    assert listed(client.get("/")) == listed(Client().get("/matches/"))
    client.post("/accounts/personalise/", {"personalise": "on"})
    client.get("/jobs/chef/0/")
    assert events_of(ada, "view") == [("view", "chef/0")]


def test_the_download_holds_all_of_ones_own_data_and_nobody_elses(api, ada, client):
    bob = make_member(api, "bob@example.org", ["Juggling"])
    api.post("events/", {"user": bob.ref, "kind": "search", "query": "circus"})
    shown = listed(client.get("/"))
    client.get("/jobs/", {"q": "night shifts"})
    client.post("/job/apply/nurse/1/", {"name": "Ada L", "note": "Free from May"})
    client.post("/new-project/", {"name": "Half adder", "access": "private"})
    reply = client.get("/accounts/download/")
    data = json.loads(reply.content)
    assert "attachment" in reply["Content-Disposition"]
    assert data["account"]["email"] == EMAIL
    assert [skill["name"] for skill in data["skills"]] == FIELDS["Nurse"][:5]
    assert [(event["kind"], event["query"]) for event in data["events"]] == [("search", "night shifts"), ("apply", "")]
    assert [(entry["job"], entry["note"]) for entry in data["applications"]] == [("nurse/1", "Free from May")]
    assert data["lists_shown"][0]["jobs"] == shown
    assert [project["name"] for project in data["projects"]] == ["Half adder"]
    assert not re.search(f"bob|Juggling|circus|{re.escape(ada.password)}", reply.text)


def test_erasure_needs_the_password_and_takes_everything_at_once(api, ada, client):
    other_device = Client()
    other_device.force_login(ada)
    client.get("/")
    client.post("/job/apply/nurse/1/", {"note": "Free from May"})
    assert "not your password" in words(client.post("/accounts/erase/", {"password": "wrong"}))
    assert "have been erased" in words(client.post("/accounts/erase/", {"password": PASSWORD}, follow=True))
    assert [model.objects.count() for model in (User, UserSkill, Event, Delivery)] == [0, 0, 0, 0]
    assert not Impression.objects.exclude(user=None).exists()
    assert other_device.get("/accounts/").status_code == 302
    assert api.post("events/", {"user": ada.ref, "kind": "view", "job": "nurse/1"})["created"] == 0


def test_erasure_leaves_the_address_in_no_other_devices_session(db, client):
    Client().post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD})
    for device in (Client(), client):
        device.post("/accounts/login/", {"login": EMAIL, "password": PASSWORD})

    client.post("/accounts/erase/", {"password": PASSWORD})

    assert not User.objects.exists()
    assert [EMAIL in str(session.get_decoded()) for session in Session.objects.all()] == [False, False]
