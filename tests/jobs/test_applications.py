import smtplib
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.core.mail.backends.locmem import EmailBackend
from django.utils import timezone

from accounts.erasure import erase_user
from core.outbox import MAX_ATTEMPTS, send_due
from jobs.applications import apply
from jobs.models import Delivery, Job
from tests.support.instance import eventually
from tests.support.site import EMAIL, make_member, mark_confirmed

APPLY_WITH_NO_QUEUE = """
from jobs import applications
applications.outbox.wake_sender = lambda: None
job = Job.objects.create(title="Cook", apply_email="hr@example.org")
ada = User.objects.create_user("ada@example.org")
EmailAddress.objects.create(user=ada, email=ada.email, verified=True)
applications.apply(user=ada, job=job)
"""


@pytest.fixture
def pending_mail(api, settings):
    """The id of an application whose mail is due."""
    settings.KINDRED_HAS_MAIL, settings.KINDRED_URL = True, "https://board.example"
    api.post("jobs/", {"id": "j/1", "title": "Cook\nBcc: x@example.org", "apply_email": "hr@example.org"})
    ada = mark_confirmed(make_member(api, skills=["R&D", "C++"]))
    apply(user=ada, job=Job.objects.get(), name="Ada O'Neil", note="I'm <keen>")
    return Delivery.objects.get().pk


def failing_with(monkeypatch, error):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(EmailBackend, "send_messages", fail)


def time_passes():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now() - timedelta(seconds=1))


def test_the_employer_gets_one_mail_however_often_the_task_runs(pending_mail, mailoutbox):
    for _ in range(2):
        send_due()
        time_passes()
    [mail] = mailoutbox
    assert (mail.recipients(), mail.reply_to) == (["hr@example.org"], [EMAIL])
    assert mail.subject == "Application for Cook Bcc: x@example.org"
    assert all(
        part in mail.body for part in ("Ada O'Neil", "I'm <keen>", "R&D, C++", "https://board.example/jobs/j/1/")
    )
    assert Delivery.objects.get().sent_at


def test_a_failed_mail_waits_and_is_tried_again(pending_mail, mailoutbox, monkeypatch):
    failing_with(monkeypatch, ConnectionRefusedError("down"))
    send_due()
    monkeypatch.undo()
    send_due()
    assert mailoutbox == []
    time_passes()
    send_due()
    assert (len(mailoutbox), Delivery.objects.get().error) == (1, "")


@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        (ConnectionRefusedError("down"), MAX_ATTEMPTS),
        (smtplib.SMTPRecipientsRefused({"hr@example.org": (450, b"later")}), MAX_ATTEMPTS),
        (smtplib.SMTPRecipientsRefused({"hr@example.org": (550, b"nobody")}), 1),
    ],
)
def test_what_cannot_be_mailed_goes_to_staff_with_the_reason(pending_mail, monkeypatch, error, attempts):
    failing_with(monkeypatch, error)
    for _ in range(MAX_ATTEMPTS + 2):
        send_due()
        time_passes()
    assert Delivery.objects.values_list("route", "attempts", "error").get() == ("staff", attempts, str(error))


@pytest.mark.parametrize("mail_server", [{}, {"implicit_tls": True}], indirect=True, ids=["starttls", "smtps"])
def test_an_application_goes_over_tls_with_a_sign_in(mail_server, pending_mail):
    send_due()
    [mail] = mail_server.mail_to("hr@example.org")
    assert (mail["Reply-To"], "I'm <keen>" in mail.get_content()) == (EMAIL, True)


@pytest.mark.parametrize("mail_server", [{}, {"implicit_tls": True}], indirect=True, ids=["starttls", "smtps"])
def test_a_server_whose_certificate_is_not_trusted_gets_nothing_until_it_is(mail_server, pending_mail, monkeypatch):
    with monkeypatch.context() as untrusting:
        untrusting.delenv("SSL_CERT_FILE")
        send_due()
    assert (mail_server.attempts, "CERTIFICATE_VERIFY_FAILED" in Delivery.objects.get().error) == (0, True)
    time_passes()
    send_due()
    assert len(mail_server.received) == 1


def test_a_refused_sign_in_keeps_the_mail_pending(mail_server, pending_mail, settings):
    settings.EMAIL_HOST_PASSWORD = "mistyped"
    send_due()
    delivery = Delivery.objects.get()
    assert (delivery.route, delivery.due_at is not None, "535" in delivery.error) == ("mail", True, True)


@pytest.mark.parametrize(("reply", "attempts", "route"), [("554 Spam", 1, "staff"), ("451 Busy", 3, "mail")])
def test_a_refusal_after_data_goes_to_staff_at_once_if_it_is_for_good(
    mail_server, pending_mail, reply, attempts, route
):
    mail_server.reply_to_data = reply
    for _ in range(3):
        send_due()
        time_passes()
    delivery = Delivery.objects.get()
    assert (mail_server.attempts, delivery.route, reply[4:] in delivery.error) == (attempts, route, True)


def test_an_application_for_a_job_that_was_deleted_goes_to_staff(api, pending_mail, mailoutbox):
    api.ok("DELETE", "jobs/j/1/")
    send_due()
    assert (mailoutbox, Delivery.objects.get().route) == ([], "staff")


def test_a_mail_that_was_due_before_addresses_were_confirmed_still_goes(pending_mail, mailoutbox):
    EmailAddress.objects.update(verified=False)
    send_due()
    assert len(mailoutbox) == 1


def test_an_erased_users_application_is_not_sent(pending_mail, mailoutbox):
    erase_user(Delivery.objects.get().application.user)
    send_due()
    assert mailoutbox == []


def test_a_real_worker_mails_an_application_that_the_queue_lost(instance):
    outbox = instance.folder / "outbox"
    instance.env["EMAIL_URL"] = f"filemail:///{outbox}"
    instance.run("shell", "-c", APPLY_WITH_NO_QUEUE)
    instance.serve("worker")
    eventually(lambda: instance.sql("SELECT 1 FROM jobs_delivery WHERE sent_at IS NOT NULL"))
    [mail] = outbox.iterdir()
    assert "To: hr@example.org" in mail.read_text()
