"""Someone on the pages of a running instance, with their cookies."""

import urllib.error
import urllib.request
from urllib.parse import urlencode

from lxml import html


class Visitor:
    def __init__(self, instance, session=None):
        self._address = f"http://127.0.0.1:{instance.port}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor)
        if session:
            self._opener.addheaders.append(("Cookie", f"sessionid={session}"))

    def open(self, path, form=None):
        """The status and the text, after any redirects."""
        try:
            reply = self._opener.open(self._address + path, form and urlencode(form).encode(), timeout=120)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read().decode()

    def inputs(self, path, kind):
        """The values of a page's inputs of one type, by name."""
        status, text = self.open(path)
        assert status == 200
        return {field.name: field.value for field in html.fromstring(text).xpath(f"//input[@type='{kind}']")}

    def sign_in(self, email, password):
        form = self.inputs("/accounts/login/", "hidden") | {"login": email, "password": password}
        self.open("/accounts/login/", form)
        return self

    def is_signed_in_as(self, email):
        return email in self.open("/accounts/")[1]
