"""API keys: made once, stored as a hash, and checked on every request."""

import hashlib
import secrets
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.models import ApiKey
from core.db import sql


def _digest(key: str) -> str:
    # A key is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()


def issue_key(record: ApiKey) -> str:
    """Saves the record with a new key, and returns the key, which cannot be read again."""
    key = f"kin_{secrets.token_hex(32)}"
    record.prefix, record.digest = key[:12], _digest(key)
    record.save()
    return key


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, int] | None:
        scheme, _, key = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        found = sql.rows(
            "SELECT id FROM accounts_apikey WHERE digest = %s AND revoked_at IS NULL", [_digest(key.strip())]
        )
        if not found:
            raise AuthenticationFailed("The API key is not known, or was revoked.")
        return None, found[0][0]

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasKey(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.auth is not None


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
