import json
from datetime import timedelta

from django.test import Client
from django.utils import timezone


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


class Api:
    """Calls /api/v1/ through the real URLs, with a key."""

    def __init__(self, key):
        self.key = key
        self.client = Client(headers={"Authorization": f"Bearer {key}"})

    def call(self, method, path, body=None, **query):
        url = path if path.startswith("/") else f"/api/v1/{path}"
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, url, data, "application/json", query_params=query or None)

    def ok(self, method, path, body=None, **query):
        reply = self.call(method, path, body, **query)
        assert reply.status_code < 300, reply.content
        return reply.json() if reply.content else None

    def get(self, path, **query):
        return self.ok("GET", path, **query)

    def post(self, path, body, **query):
        return self.ok("POST", path, body, **query)

    def recommend(self, kind, **query):
        return self.get(f"recommendations/{kind}/", **query)["results"]

    def ids(self, kind, **query):
        return [result["id"] for result in self.recommend(kind, **query)]
