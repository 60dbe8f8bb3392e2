"""The settings for mail, from `EMAIL_URL` and `EMAIL_FROM`.

django-environ's parser takes `smtps` for STARTTLS, and passes over options that it does not know.
"""

from email.utils import getaddresses
from typing import Any, NoReturn
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.variables import address, text

_BACKEND = "django.core.mail.backends.{}.EmailBackend"
_STARTTLS, _IMPLICIT_TLS = "EMAIL_USE_TLS", "EMAIL_USE_SSL"
_SCHEMES = {"smtp+tls": _STARTTLS, "smtps": _IMPLICIT_TLS, "smtp+ssl": _IMPLICIT_TLS, "smtp": None}
_OPTIONS = {"tls": _STARTTLS, "ssl": _IMPLICIT_TLS, "email_use_tls": _STARTTLS, "email_use_ssl": _IMPLICIT_TLS}
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def server() -> dict[str, Any]:
    url = urlsplit(address("EMAIL_URL", *_SCHEMES, "filemail", "consolemail"))
    if url.scheme in _SCHEMES:
        return _smtp(url)
    if url.query or url.fragment or url.netloc:
        _refuse(f"takes no host and no options after {url.scheme}://")
    if url.scheme == "filemail":
        folder = unquote(url.path[1:]) or _refuse("names no folder, as filemail:////var/mail/kindred does")
        return {"EMAIL_BACKEND": _BACKEND.format("filebased"), "EMAIL_FILE_PATH": folder}
    return {"EMAIL_BACKEND": _BACKEND.format("console" if url.scheme else "dummy")}


def sender(site_url: str) -> str:
    given = text("EMAIL_FROM", f"no-reply@{urlsplit(site_url).hostname or 'localhost'}")
    found = getaddresses([given])
    if text("EMAIL_FROM") and (len(found) != 1 or not all(found[0][1].rpartition("@"))):
        raise ImproperlyConfigured("EMAIL_FROM must be one address, such as Jobs <jobs@example.com>.")
    return given


def _smtp(url: SplitResult) -> dict[str, Any]:
    if not url.hostname or url.path.strip("/") or url.fragment:
        _refuse("must name a host and no path, with any signs in its password percent-encoded")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    if bool(user) != bool(password):
        _refuse("must have both a user and a password, or neither")
    if not (user + password).isascii():
        _refuse("must have a user and a password in ASCII")
    stated = _encryption(url)
    starttls, implicit_tls = stated.get(_STARTTLS, False), stated.get(_IMPLICIT_TLS, False)
    port = url.port or (465 if implicit_tls else 25)
    if implicit_tls and port in (25, 587):
        _refuse(f"asks for TLS from the first byte, but port {port} takes STARTTLS: start it with smtp+tls://")
    if port == 465 and not implicit_tls:
        _refuse("names port 465, which takes TLS from the first byte: start it with smtps://")
    if password and not stated and url.hostname not in _LOOPBACK:
        _refuse("would send its password unencrypted: start it with smtp+tls:// or smtps://, or add ?tls=false")
    return {
        "EMAIL_BACKEND": _BACKEND.format("smtp"),
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": user,
        "EMAIL_HOST_PASSWORD": password,
        _STARTTLS: starttls,
        _IMPLICIT_TLS: implicit_tls,
    }


def _encryption(url: SplitResult) -> dict[str, bool]:
    """What the scheme and the options say of each kind of TLS. A kind that neither mentions is left out."""
    by_scheme = _SCHEMES[url.scheme]
    stated = {by_scheme: True} if by_scheme else {}
    for name, value in parse_qsl(url.query.lower(), keep_blank_values=True):
        if name not in _OPTIONS or value not in _TRUTH:
            _refuse("takes only the options tls and ssl, each true or false")
        if stated.setdefault(_OPTIONS[name], _TRUTH[value]) != _TRUTH[value]:
            _refuse(f"turns {name} both on and off")
    if sum(stated.values()) > 1:
        _refuse("asks for both STARTTLS (smtp+tls://) and TLS from the first byte (smtps://)")
    return stated


def _refuse(reason: str) -> NoReturn:
    """The URL is never quoted, since it holds a password."""
    raise ImproperlyConfigured(f"EMAIL_URL {reason}.")
