import re

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from accounts.models import ApiKey, ErasedUser, User
from tests.support.api import Api


def test_key_is_shown_once_and_stops_working_when_revoked(admin_client):
    key = re.search(r"kin_\w{64}", admin_client.post("/admin/accounts/apikey/add/", {"name": "Careers site"}).text)[0]
    record = ApiKey.objects.get()
    assert key not in admin_client.get(f"/admin/accounts/apikey/{record.pk}/change/").text
    assert key not in str(vars(record))
    assert Api(key).call("GET", "events/").status_code == 200

    admin_client.post("/admin/accounts/apikey/", {"action": "revoke", "_selected_action": record.pk})

    assert Api(key).call("GET", "events/").status_code == 401


def test_deleting_a_user_erases_them_and_logs_no_id(admin_client, api):
    api.post("events/", {"user": "ann", "kind": "search", "query": "cook"})

    admin_client.post(f"/admin/accounts/user/{User.objects.get(ref='ann').pk}/delete/", {"post": "yes"})

    assert (User.objects.filter(ref="ann").count(), ErasedUser.objects.count(), LogEntry.objects.count()) == (0, 1, 0)


def test_admin_adds_a_user_who_can_sign_in(admin_client, client):
    password = "a long pass phrase"
    admin_client.post(
        "/admin/accounts/user/add/", {"email": "Kim@Example.com", "password1": password, "password2": password}
    )

    assert client.login(email="kim@example.com", password=password)


def test_staff_cannot_gain_powers_through_the_users_page(client, admin_user):
    clerk = User.objects.create_user("clerk@example.com", is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="change_user"))
    other = User.objects.create_user("other@example.com")
    client.force_login(clerk)

    client.post(
        f"/admin/accounts/user/{other.pk}/change/", {"email": other.email, "is_superuser": "on", "is_staff": "on"}
    )

    assert not User.objects.get(pk=other.pk).is_superuser
    assert client.get(f"/admin/accounts/user/{admin_user.pk}/password/").status_code == 403


def test_sign_in_works_until_too_many_attempts_have_failed(client, db):
    User.objects.create_superuser("boss@example.com", "the right one")
    right = {"username": "Boss@example.com", "password": "the right one"}
    assert client.post("/admin/login/", right).status_code == 302
    client.logout()

    for _ in range(6):
        client.post("/admin/login/", right | {"password": "wrong"})

    assert "too many wrong passwords" in client.post("/admin/login/", right).text


def test_staff_cannot_be_left_without_an_address(admin_client, admin_user):
    reply = admin_client.post(f"/admin/accounts/user/{admin_user.pk}/change/", {"email": "", "is_staff": "on"})

    assert "Staff need an address" in reply.text
