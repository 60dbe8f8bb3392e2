"""A real mail server on loopback, with TLS and a sign-in."""

import email
import email.policy
import re
import ssl

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.instance import eventually, free_port

LOGIN, PASSWORD = "board", "mail-secret"


class MailServer:
    """`implicit_tls` is TLS from the first byte, as on port 465. Otherwise it insists on STARTTLS."""

    def __init__(self, folder, *, implicit_tls=False):
        self.received = []
        self.reply_to_data = "250 OK"
        self.attempts = 0
        self.port = free_port()
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
        self.authority_file = folder / f"authority-{self.port}.pem"
        authority.cert_pem.write_to_path(self.authority_file)
        self.scheme = "smtps" if implicit_tls else "smtp+tls"
        tls = {"tls_context": context, "require_starttls": True}
        if implicit_tls:
            tls = {"ssl_context": context, "auth_require_tls": False}
        self._controller = Controller(self, "127.0.0.1", self.port, authenticator=self._authenticate, **tls)
        self._controller.start()

    @property
    def env(self):
        """The variables with which an instance sends through it and trusts it."""
        url = f"{self.scheme}://{LOGIN}:{PASSWORD}@127.0.0.1:{self.port}"
        return {"EMAIL_URL": url, "SSL_CERT_FILE": str(self.authority_file)}

    @staticmethod
    def _authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (LOGIN.encode(), PASSWORD.encode()), handled=False)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not session.authenticated:
            return "530 Sign in first"
        self.attempts += 1
        if self.reply_to_data.startswith("250"):
            self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.reply_to_data

    def mail_to(self, address):
        return [mail for mail in self.received if mail["To"] == address]

    def link_for(self, address):
        """Waits for a mail to that address, and gives the link in the latest."""
        return re.search(r"https?://\S+", eventually(lambda: self.mail_to(address))[-1].get_content())[0]

    def close(self):
        self._controller.stop()
