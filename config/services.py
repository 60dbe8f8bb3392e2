"""The settings for the database, the storage and the queue, from the variables that name them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from config.variables import address, parsed, text

ADDRESS = "a URL, with any signs in its password percent-encoded"


def database(home: Path) -> dict[str, Any]:
    config: dict[str, Any] = parsed("DATABASE_URL", "sqlite:///", environ.Env.db_url_config, ADDRESS)
    config["CONN_MAX_AGE"] = 600
    if config.get("ENGINE") == "django.db.backends.sqlite3":
        if not text("DATABASE_URL"):
            config["NAME"] = str(home / "kindred.sqlite3")
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-32000",
        }
    elif config.get("ENGINE") == "django.db.backends.postgresql":
        config["CONN_HEALTH_CHECKS"] = True
        config["OPTIONS"] = {"connect_timeout": 5} | config.get("OPTIONS", {})
    else:
        raise ImproperlyConfigured("DATABASE_URL starts with postgres:// or sqlite://.")
    return config


def storage(home: Path) -> dict[str, Any]:
    if "://" not in text("KINDRED_STORAGE"):
        folder = Path(text("KINDRED_STORAGE") or home / "storage").expanduser()
        return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": folder}}
    bucket = urlsplit(address("KINDRED_STORAGE", "s3"))
    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket.netloc, "location": bucket.path.strip("/")},
    }


def celery(home: Path) -> dict[str, Any]:
    url = address("REDIS_URL", "redis", "rediss", "redis+socket")
    options: dict[str, Any] = {"socket_connect_timeout": 1, "socket_timeout": 3, "max_retries": 0}
    if not url:
        queue = home / "queue"
        (queue / "messages").mkdir(parents=True, exist_ok=True)
        options = {
            "data_folder_in": str(queue / "messages"),
            "data_folder_out": str(queue / "messages"),
            "control_folder": str(queue / "control"),
            "polling_interval": 0.1,
        }
    return {
        "CELERY_BROKER_URL": url or "filesystem://localhost",
        "CELERY_BROKER_TRANSPORT_OPTIONS": options,
        "CELERY_BROKER_CONNECTION_MAX_RETRIES": None,
        "CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP": True,
        "CELERY_TASK_IGNORE_RESULT": True,
        # The database says what is pending, so a message that cannot be sent need not hold up a request.
        "CELERY_TASK_PUBLISH_RETRY": False,
        "CELERY_WORKER_ENABLE_REMOTE_CONTROL": False,
        "CELERY_WORKER_PREFETCH_MULTIPLIER": 1,
        "CELERY_BEAT_SCHEDULER": "django_celery_beat.schedulers:DatabaseScheduler",
    }
