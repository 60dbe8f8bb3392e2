"""The mark that a database holds the generated world."""

import uuid

from django.db import models
from django.utils import timezone


class Generation(models.Model):
    """At most one row. It is written before any generated record, so a half-loaded world is marked too."""

    started_at = models.DateTimeField(default=timezone.now)  # the world's "now", which a resumed load must share
    salt = models.UUIDField(default=uuid.uuid4)  # makes this demo's passwords its own
    done = models.JSONField(default=list)  # the steps of `demo.loading` that are complete
