"""Where absolute addresses come from, under a real server."""

import re
import shutil
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
import trustme

from tests.support.instance import eventually, free_port, listens
from tests.support.mail import MailServer
from tests.support.needs import lacking
from tests.support.site import EMAIL, PASSWORD

# What the manual asks of a proxy, and no more: nginx then sends its upstream's address as the Host.
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:%(port)d ssl; ssl_certificate site.pem; ssl_certificate_key site.pem;
    location / {
      proxy_pass http://127.0.0.1:%(upstream)d;
      proxy_set_header X-Forwarded-Proto $scheme;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
    }
  }
}
"""


class Visitor:
    def __init__(self, connect, **headers):
        self.connect, self.headers, self.cookies = connect, headers, SimpleCookie()

    def open(self, path, form=None):
        cookies = "; ".join(f"{name}={cookie.coded_value}" for name, cookie in self.cookies.items())
        headers = self.headers | {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}
        body = None if form is None else urlencode(form | {"csrfmiddlewaretoken": self.cookies["csrftoken"].value})
        with closing(self.connect()) as connection:
            connection.request("GET" if form is None else "POST", path, body, headers)
            reply = connection.getresponse()
            reply.text = reply.read().decode()
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        assert reply.status < 400, reply.text
        return reply

    def sign_up(self, email=EMAIL):
        self.open("/accounts/signup/")
        self.open("/accounts/signup/", {"email": email, "password1": PASSWORD})


@pytest.fixture
def mails(instance):
    with closing(MailServer(instance.folder, implicit_tls=True)) as server:
        instance.env |= server.env
        yield server


def behind_nginx(instance, port):
    """Gives a way to connect to it."""
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(instance.folder / "site.pem")
    (instance.folder / "nginx.conf").write_text(NGINX % {"port": port, "upstream": instance.port})
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or lacking("nginx")
    process = instance.spawn([program, "-e", "stderr", "-p", instance.folder, "-c", "nginx.conf"])
    eventually(lambda: process.poll() is not None or listens(port))
    assert process.poll() is None, instance.log()
    return lambda: HTTPSConnection("localhost", port, context=trust)


def test_behind_nginx_every_absolute_address_is_the_public_one(instance, mails):
    port = free_port()
    public = instance.env["KINDRED_URL"] = f"https://localhost:{port}"
    instance.run("shell", "-c", "Job.objects.create(ref='j', title='Cook', apply_email='hr@example.org')")
    instance.serve()
    ada = Visitor(behind_nginx(instance, port), Origin=public)

    ada.sign_up()
    ada.open("/job/apply/j/", {"note": "Free from May"})
    link = mails.link_for(EMAIL)
    assert link.startswith(f"{public}/accounts/confirm-email/")
    ada.open(link.removeprefix(public), {})
    assert mails.link_for("hr@example.org") == f"{public}/jobs/j/"

    ada.open("/accounts/password/reset/", {"email": EMAIL})
    eventually(lambda: len(mails.mail_to(EMAIL)) == 2)
    assert mails.link_for(EMAIL).startswith(f"{public}/accounts/password/reset/key/")

    page = ada.open("/jobs/j/").text
    assert re.findall(r'(?:rel="canonical" href=|"url": )"([^"]+)"', page) == [f"{public}/jobs/j/"] * 2

    instance.sql("UPDATE accounts_user SET is_staff = TRUE, is_superuser = TRUE")
    [(job_id,)] = instance.sql("SELECT id FROM jobs_job")
    assert 'href="/jobs/j/"' in ada.open(f"/admin/jobs/job/{job_id}/change/").text

    direct = Visitor(lambda: HTTPConnection("127.0.0.1", instance.port))
    assert direct.open("/jobs/j/").headers["Location"] == f"{public}/jobs/j/"


def test_with_no_public_address_a_forged_host_stays_out_of_mail(instance, mails):
    instance.env["KINDRED_HOSTS"] = "jobs.example,*"
    instance.serve()
    expected = {
        "jobs.example": "jobs.example",
        "jobs.example:666": f"jobs.example:{instance.port}",
        "forged.example:666": f"127.0.0.1:{instance.port}",
    }
    for n, (host, trusted) in enumerate(expected.items()):
        Visitor(lambda: HTTPConnection("127.0.0.1", instance.port), Host=host).sign_up(f"ada{n}@example.org")
        assert mails.link_for(f"ada{n}@example.org").startswith(f"http://{trusted}/accounts/")
