"""Confirming, claiming and changing an address, through a real mail server."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth import get_user
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.addresses import is_confirmed
from accounts.models import User
from core.models import AccountMail
from core.outbox import send_due
from jobs.applications import hand_over_without_mail
from jobs.models import Delivery
from tests.support.site import EMAIL, PASSWORD, make_member, mark_confirmed, signs_in, words

pytestmark = pytest.mark.django_db
HR, NEW, SQUATTERS = "hr@example.org", "new@example.org", "the squatter's secret"
NEW_PASSWORD = {"password1": "a new long secret", "password2": "a new long secret"}


@pytest.fixture(autouse=True)
def _jobs(api):
    api.post("jobs/", [{"id": f"j{n}", "title": "Porter", "apply_email": HR} for n in range(8)])


@pytest.fixture
def inbox(mail_server):
    def inbox(address):
        send_due()
        return mail_server.mail_to(address)

    return inbox


@pytest.fixture
def link_to(mail_server, inbox):
    def link_to(address):
        assert inbox(address)
        return mail_server.link_for(address)

    return link_to


@pytest.fixture
def squatter(mail_server):
    """A browser that has signed up with Ada's address, and applied."""
    browser = signed_up(password=SQUATTERS)
    browser.post("/job/apply/j0/", {"note": "Not from Ada"})
    return browser


def signed_up(email=EMAIL, password=PASSWORD):
    browser = Client()
    browser.post("/accounts/signup/", {"email": email, "password1": password})
    return browser


def change(browser, address):
    return browser.post("/accounts/email/", {"email": address, "password": PASSWORD}, follow=True)


def reset_form(browser, link_to, address=EMAIL):
    browser.post("/accounts/password/reset/", {"email": address})
    return browser.get(link_to(address)).url


def assert_ada_has_her_address_alone(browser, squatter, inbox):
    ada = get_user(browser)
    assert (ada.email, is_confirmed(ada), ada.events.count()) == (EMAIL, True, 0)
    assert (signs_in(), signs_in(password=SQUATTERS), get_user(squatter).is_authenticated) == (True, False, False)
    assert inbox(HR) == []


def test_an_application_waits_for_the_link_and_then_goes_as_typed(client, inbox, link_to):
    assert client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD}).url == "/onboarding/"
    assert "as soon as you have confirmed" in words(client.get("/jobs/j0/"))
    client.post("/job/apply/j0/", {"name": "Ada L", "note": "Free from May"})
    assert "once you open the link that we emailed to ada@example.org" in words(client.get("/jobs/j0/"))
    assert len(inbox(EMAIL)) == 1

    assert "Your application then goes" in words(client.get(link_to(EMAIL)))
    assert inbox(HR) == []
    assert "on its way to the employer" in words(client.post(link_to(EMAIL), follow=True))

    [mail] = inbox(HR)
    assert (mail["Reply-To"], "Free from May" in mail.get_content()) == (EMAIL, True)
    client.post("/job/apply/j1/")
    assert (len(inbox(HR)), len(inbox(EMAIL)), AccountMail.objects.count()) == (2, 1, 0)


def test_a_second_press_says_that_it_is_done_and_sends_nothing_again(inbox, link_to):
    ada = signed_up()
    ada.post("/job/apply/j0/")
    ada.post(link_to(EMAIL))
    for press in (ada.post, ada.get, Client().get, Client().post):
        assert "Your address is confirmed" in words(press(link_to(EMAIL)))
    assert len(inbox(HR)) == 1


def test_a_link_expires_after_three_days(link_to, monkeypatch):
    ada, later = signed_up(), time.time() + 3 * 86400 + 60
    link = link_to(EMAIL)
    monkeypatch.setattr(time, "time", lambda: later)
    assert "no longer works" in words(ada.post(link))
    assert not is_confirmed(get_user(ada))


def test_on_another_device_the_link_leads_through_the_sign_in(link_to):
    signed_up()
    phone, path = Client(), link_to(EMAIL).removeprefix("http://testserver")
    assert "Sign in to confirm it" in words(phone.get(path))
    phone.post(phone.post("/accounts/login/", {"login": EMAIL, "password": PASSWORD, "next": path}).url)
    assert is_confirmed(get_user(phone))


def test_a_link_is_sent_again_but_not_twice_in_a_minute(inbox):
    ada = signed_up()
    assert "a short while ago" in words(ada.post("/accounts/email/link/", follow=True))
    cache.clear()
    assert ada.post("/accounts/email/link/", {"next": "/jobs/j0/"}).url == "/jobs/j0/"
    assert len(inbox(EMAIL)) == 2


def test_an_account_from_before_signs_in_and_gets_one_link_when_it_first_applies(api, client, inbox, link_to):
    ada = make_member(api)
    client.post("/accounts/login/", {"login": EMAIL, "password": PASSWORD})
    assert (get_user(client), inbox(EMAIL)) == (ada, [])
    for job in ("j0", "j1"):
        client.post(f"/job/apply/{job}/")
    client.post(link_to(EMAIL))
    assert (len(inbox(EMAIL)), len(inbox(HR)), ada.user_skills.count()) == (1, 2, 5)


def test_the_owner_cannot_confirm_a_squatters_account_by_accident(squatter, inbox, link_to):
    bob = signed_up("bob@example.org")
    for browser in (Client(), bob):
        assert browser.post(link_to(EMAIL)).status_code == 200
    assert (is_confirmed(get_user(squatter)), get_user(bob).email, inbox(HR)) == (False, "bob@example.org", [])


def test_the_owner_signs_up_past_a_squatter_and_keeps_the_skills_that_she_picked(client, squatter, inbox, link_to):
    session = client.session
    session["skills"] = {"Triage": "search"}
    session.save()
    reply = client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD, "next": "/jobs/j1/"}, follow=True)
    assert "Check your email" in words(reply)
    assert (get_user(client).is_authenticated, signs_in(password=SQUATTERS)) == (False, True)

    assert client.post(link_to(EMAIL)).url == "/jobs/j1/"

    assert_ada_has_her_address_alone(client, squatter, inbox)
    assert [held.skill.name for held in get_user(client).user_skills.all()] == ["Triage"]
    assert "claim" not in client.session
    assert "no longer works" in words(client.post(link_to(EMAIL)))


def test_the_owner_takes_her_address_with_the_squatters_own_link(client, squatter, inbox, link_to):
    assert "too common" in words(client.post(link_to(EMAIL), {"password": "password"}))
    client.post(link_to(EMAIL), {"password": PASSWORD})
    assert_ada_has_her_address_alone(client, squatter, inbox)


def test_the_owner_changes_to_an_address_that_a_squatter_holds(squatter, inbox, link_to):
    ada = signed_up(NEW)
    change(ada, EMAIL)
    assert "Another account, made on" in words(ada.get(link_to(EMAIL)))
    ada.post(link_to(EMAIL))
    assert_ada_has_her_address_alone(ada, squatter, inbox)


def test_a_reset_asks_whose_an_unconfirmed_account_is_and_offers_a_new_one(client, squatter, inbox, link_to):
    reply = client.post(reset_form(client, link_to), NEW_PASSWORD)
    assert "someone else may have made it" in words(reply)
    assert signs_in(password=SQUATTERS)
    client.post(reply.context["link"].path, {"password": PASSWORD})
    assert_ada_has_her_address_alone(client, squatter, inbox)


def test_a_reset_keeps_ones_own_account_confirms_it_and_ends_other_sessions(client, inbox, link_to, settings):
    settings.KINDRED_SITE_NAME = "Ward & Work"
    laptop = signed_up()
    ada = get_user(laptop)
    laptop.post("/job/apply/j0/")
    change(laptop, NEW)
    form = reset_form(client, link_to)
    assert "Ward & Work" in inbox(EMAIL)[-1].get_content()

    client.post(form, NEW_PASSWORD | {"mine": "on"})

    ada.refresh_from_db()
    assert (signs_in(password="a new long secret"), get_user(laptop).is_authenticated) == (True, False)
    assert (is_confirmed(ada), ada.pending_email, len(inbox(HR))) == (True, None, 1)
    assert "This link no longer works" in words(client.post(form, NEW_PASSWORD))


def test_a_reset_asks_nothing_more_of_a_confirmed_account(api, client, link_to):
    mark_confirmed(make_member(api))
    client.post(reset_form(client, link_to), NEW_PASSWORD)
    assert signs_in(password="a new long secret")


def test_signing_up_twice_with_one_password_enters_the_same_account(inbox):
    assert get_user(signed_up()) == get_user(signed_up()) == User.objects.get()
    assert len(inbox(EMAIL)) == 1


@pytest.mark.parametrize("staff", [False, True], ids=["confirmed", "staff"])
def test_a_confirmed_or_a_staff_address_cannot_be_taken(client, inbox, staff):
    holder = User.objects.create_user(EMAIL, SQUATTERS, is_staff=staff)
    if not staff:
        mark_confirmed(holder)
    assert "already registered" in words(client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD}))
    assert "Another account has" in words(change(signed_up(NEW), EMAIL))
    assert inbox(EMAIL) == []


def test_a_change_is_confirmed_by_the_new_address_and_told_to_the_old(inbox, link_to):
    ada = signed_up()
    first_link = link_to(EMAIL)
    ada.post(first_link)
    assert "changes to new@example.org when you open the link" in words(change(ada, "New@example.org"))
    ada.post("/job/apply/j0/")
    assert (signs_in(), signs_in(NEW), inbox(HR)[0]["Reply-To"]) == (True, False, EMAIL)
    assert "Sign in to the account" in words(Client().post(link_to(NEW)))

    ada.post(link_to(NEW))

    assert (signs_in(), signs_in(NEW), is_confirmed(get_user(ada))) == (False, True, True)
    assert "now uses new@example.org" in inbox(EMAIL)[-1].get_content()
    assert "no longer works" in words(ada.post(first_link))
    Client().post("/accounts/password/reset/", {"email": EMAIL})
    assert len(inbox(EMAIL)) == 2


def test_a_mistyped_address_is_mended_and_its_owner_does_not_learn_the_right_one(inbox, link_to):
    ada = signed_up("typo@example.org")
    ada.post("/job/apply/j0/")
    change(ada, EMAIL)
    ada.post(link_to(EMAIL))
    assert [mail["Reply-To"] for mail in inbox(HR)] == [EMAIL]
    notice = inbox("typo@example.org")[-1].get_content()
    assert ("no longer uses this address" in notice, EMAIL in notice) == (True, False)


def test_asking_for_an_address_gives_no_hold_on_it(inbox, link_to):
    bob = signed_up("bob@example.org")
    change(bob, EMAIL)
    bobs_link = link_to(EMAIL)
    Client().post("/accounts/password/reset/", {"email": EMAIL})
    assert len(inbox(EMAIL)) == 1
    ada = signed_up()
    ada.post(link_to(EMAIL))
    assert "This address is in use" in words(bob.post(bobs_link))
    assert (get_user(bob).email, is_confirmed(get_user(ada))) == ("bob@example.org", True)


def test_a_change_can_be_called_off(link_to):
    ada = signed_up()
    change(ada, NEW)
    ada.post("/accounts/email/keep/")
    assert "no longer works" in words(ada.post(link_to(NEW)))


def test_an_address_set_by_staff_is_told_to_the_old_one_and_given_to_no_employer(api, client, inbox):
    ada, admin = mark_confirmed(make_member(api)), Client()
    client.force_login(ada)
    client.post("/job/apply/j0/")
    admin.force_login(User.objects.create_superuser("admin@example.org"))

    admin.post(f"/admin/accounts/user/{ada.pk}/change/", {"email": NEW, "is_active": "on"})

    assert "now uses new@example.org" in inbox(EMAIL)[0].get_content()
    assert (signs_in(NEW), inbox(HR)) == (True, [])
    assert "Waits for the address to be confirmed" in words(admin.get("/admin/jobs/application/"))


@pytest.mark.parametrize("page", ["jobs/application/", "accounts/user/?q=ada"])
def test_staff_see_whether_an_address_is_confirmed(link_to, page):
    ada, admin = signed_up(), Client()
    ada.post("/job/apply/j0/")
    admin.force_login(User.objects.create_superuser("admin@example.org"))

    def shown():
        changes = admin.get(f"/admin/{page}").context["cl"]
        assert "confirmed" in changes.list_display
        return [changes.model_admin.confirmed(row) for row in changes.result_list]

    assert shown() == [False]
    ada.post(link_to(EMAIL))
    assert shown() == [True]


def test_what_waits_goes_to_staff_once_the_site_has_no_mail(squatter, settings):
    hand_over_without_mail()
    assert Delivery.objects.get().route == "mail"
    settings.KINDRED_HAS_MAIL = False
    hand_over_without_mail()
    assert Delivery.objects.get().route == "staff"


@pytest.mark.parametrize(("reply", "received"), [("451 Busy", 1), ("554 No", 0)])
def test_account_mail_is_tried_again_or_given_up_and_then_not_kept(mail_server, inbox, reply, received):
    mail_server.reply_to_data = reply
    signed_up()
    assert inbox(EMAIL) == []
    mail_server.reply_to_data = "250 OK"
    AccountMail.objects.update(due_at=timezone.now())
    assert (len(inbox(EMAIL)), AccountMail.objects.count()) == (received, 0)


def test_erasure_takes_the_mail_that_is_pending(inbox):
    signed_up().post("/accounts/erase/", {"password": PASSWORD})
    assert inbox(EMAIL) == []


def at_once(*requests):
    """The statuses of requests that start together, each on a connection of its own."""
    start = Barrier(len(requests))

    def run(request):
        start.wait()
        try:
            return request().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(run, requests))


def test_applications_made_while_the_link_is_pressed_twice_are_each_sent_once(transactional_db, inbox, link_to):
    ada = get_user(signed_up())
    link, tabs = link_to(EMAIL), [Client() for _ in range(8)]
    for tab in tabs:
        tab.force_login(ada)
    paths = [link, link, *(f"/job/apply/j{n}/" for n in range(6))]
    statuses = at_once(*(lambda tab=tab, path=path: tab.post(path) for tab, path in zip(tabs, paths, strict=True)))
    assert (max(statuses), len(inbox(HR))) == (302, 6)


def test_of_several_who_press_one_link_at_once_one_gets_the_address(transactional_db, squatter, link_to):
    link = link_to(EMAIL)
    claims = [lambda: Client().post(link, {"password": PASSWORD})] * 3
    assert max(at_once(*claims, lambda: squatter.post(link))) == 302
    assert is_confirmed(User.objects.get(email=EMAIL))
    assert User.objects.count() == 1 + signs_in()
