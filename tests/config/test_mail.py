import pytest
from django.core.exceptions import ImproperlyConfigured

from config import mail


@pytest.mark.parametrize(
    ("url", "port", "starttls", "implicit_tls"),
    [
        ("smtp+tls://u:p@mail.example:587", 587, True, False),
        ("smtp+tls://u:p@mail.example", 25, True, False),
        ("smtps://u:p@mail.example:465", 465, False, True),
        ("smtps://u:p@mail.example/", 465, False, True),
        ("smtp+ssl://u:p@mail.example:2465", 2465, False, True),
        ("smtp://u:p@mail.example:587?tls=True", 587, True, False),
        ("smtp://u:p@mail.example:465/?ssl=1&tls=no", 465, False, True),
        ("smtp://u:p@mail.example:587?EMAIL_USE_TLS=True", 587, True, False),
        ("smtp://u:p@mail.example?tls=False", 25, False, False),
        ("smtp://u:p@localhost:1025", 1025, False, False),
        ("smtp://mail.example", 25, False, False),
    ],
)
def test_the_connection_is_what_the_url_says(monkeypatch, url, port, starttls, implicit_tls):
    monkeypatch.setenv("EMAIL_URL", url)
    found = mail.server()
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"], found["EMAIL_USE_SSL"]) == (port, starttls, implicit_tls)


def test_signs_in_a_sign_in_are_decoded_and_a_plus_stays(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtps://jobs%40example.org:a+b%2F%23@mail.example")
    found = mail.server()
    assert (found["EMAIL_HOST_USER"], found["EMAIL_HOST_PASSWORD"]) == ("jobs@example.org", "a+b/#")


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("smtps://u:hunter2@mail.example:587", "start it with smtp+tls://"),
        ("smtp+tls://u:hunter2@mail.example:465", "start it with smtps://"),
        ("smtp://u:hunter2@mail.example:587", "unencrypted"),
        ("smtp+tls://u:hunter2@mail.example?tls=false", "both on and off"),
        ("smtps://u:hunter2@mail.example?tls=true", "both STARTTLS"),
        ("smtp://mail.example?tls=maybe", "only the options"),
        ("smtp://mail.example?tls", "only the options"),
        ("smtp+tls://mail.example?verify=false", "only the options"),
        ("smtp+tls://u:12/hunter2@mail.example", "percent-encoded"),
        ("smtp+tls://u:12#hunter2@mail.example", "percent-encoded"),
        ("smtp+tls://u@mail.example", "both a user and a password"),
        ("smtp+tls://u:hunter2%C3%A9@mail.example", "ASCII"),
        ("smtp://", "must name a host"),
        ("filemail://", "no folder"),
        ("filemail://var/mail", "no host"),
        ("dummymail://", "starts with smtp+tls://"),
    ],
)
def test_what_is_not_understood_is_refused_without_quoting_the_password(monkeypatch, url, advice):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as refusal:
        mail.server()
    assert advice in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("given", ["Ward Work", "jobs@", "a@example.org, b@example.org"])
def test_a_sender_that_is_not_one_address_is_refused(monkeypatch, given):
    monkeypatch.setenv("EMAIL_FROM", given)
    with pytest.raises(ImproperlyConfigured, match="EMAIL_FROM"):
        mail.sender("")


def test_the_sender_is_as_given_or_at_the_public_host(monkeypatch):
    monkeypatch.setenv("EMAIL_FROM", "")
    assert mail.sender("https://jobs.example:8443") == "no-reply@jobs.example"
    monkeypatch.setenv("EMAIL_FROM", '"Work, Ward" <jobs@example.org>')
    assert mail.sender("") == '"Work, Ward" <jobs@example.org>'
