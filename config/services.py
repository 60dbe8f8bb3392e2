"""The settings for the database, the storage and the queue, from the variables that name them."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from config.variables import address, parsed, text
from core.queue import MAIL_QUEUE, MAIN_QUEUE

ADDRESS = "a URL, with any signs in its password percent-encoded"
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# Each with a pattern for its values.
_REDIS_TLS_OPTIONS = {
    "ssl_cert_reqs": "required|optional|none|CERT_REQUIRED|CERT_OPTIONAL|CERT_NONE",
    "ssl_check_hostname": "(?i)true|false",
    **dict.fromkeys(("ssl_ca_certs", "ssl_ca_path", "ssl_ca_data", "ssl_ciphers"), "(?s).+"),
    **dict.fromkeys(("ssl_certfile", "ssl_keyfile", "ssl_password"), ".+"),
}


def database(home: Path) -> dict[str, Any]:
    config: dict[str, Any] = parsed("DATABASE_URL", "sqlite:///", environ.Env.db_url_config, ADDRESS)
    config["CONN_MAX_AGE"] = 600
    if config.get("ENGINE") == "django.db.backends.sqlite3":
        _require_capable_sqlite()
        if not text("DATABASE_URL"):
            config["NAME"] = str(home / "kindred.sqlite3")
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-32000",
        }
    elif config.get("ENGINE") == "django.db.backends.postgresql":
        config["CONN_HEALTH_CHECKS"] = True
        # Django's outlive their transaction, and PgBouncer gives the next one another connection.
        config["DISABLE_SERVER_SIDE_CURSORS"] = True
        config["OPTIONS"] = {"connect_timeout": 5} | config.get("OPTIONS", {})
    else:
        raise ImproperlyConfigured("DATABASE_URL starts with postgres:// or sqlite://.")
    return config


def _require_capable_sqlite() -> None:
    import sqlite3  # here, since a Python that only talks to PostgreSQL may be built without it

    found = f"This Python has SQLite {sqlite3.sqlite_version}"
    advice = "Use a Python with a newer SQLite, or set DATABASE_URL to a PostgreSQL database."
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise ImproperlyConfigured(f"{found}, which is too old: Kindred needs {oldest} or later. {advice}")
    with closing(sqlite3.connect(":memory:")) as probe:
        try:
            probe.executescript("CREATE VIRTUAL TABLE probe USING fts5(words); SELECT json('1')")
        except sqlite3.OperationalError as error:
            raise ImproperlyConfigured(f"{found} without FTS5 or JSON, which Kindred needs. {advice}") from error


def storage(home: Path) -> dict[str, Any]:
    if "://" not in text("KINDRED_STORAGE"):
        folder = Path(text("KINDRED_STORAGE") or home / "storage").expanduser()
        return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": folder}}
    # Imported here, since most sites have no bucket and every command would pay for it.
    from boto3.s3.transfer import TransferConfig
    from botocore.config import Config

    bucket = urlsplit(address("KINDRED_STORAGE", "s3"))
    options = {
        "bucket_name": bucket.netloc,
        "location": bucket.path.strip("/"),
        # A larger file goes through a temporary one. The default holds a file of any size in memory.
        "max_memory_size": 2**20,
        "client_config": Config(connect_timeout=5, read_timeout=10, retries={"total_max_attempts": 2}),
        # Each thread would hold parts in memory, and keep the process from ending while the bucket is silent.
        "transfer_config": TransferConfig(use_threads=False),
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}


def _redis_url(url: str) -> str:
    """Has TLS check the server's certificate and name unless the URL says otherwise. Celery alone checks neither."""
    options = dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))
    tls = {name: value for name, value in options.items() if name.lower().startswith(("ssl", "tls"))}
    if not tls and not url.startswith("rediss://"):
        return url
    for name, value in tls.items():
        if not re.fullmatch(_REDIS_TLS_OPTIONS.get(name, "(?!)"), value):
            raise ImproperlyConfigured(
                f"REDIS_URL cannot take {name}={value}. For TLS, start it with rediss://. It then takes "
                "ssl_ca_certs, ssl_certfile, ssl_keyfile, ssl_check_hostname=false and ssl_cert_reqs=none."
            )
    checks = {"ssl_cert_reqs": "required"}
    if not options.get("ssl_cert_reqs", "").lower().endswith("none"):
        checks["ssl_check_hostname"] = "true"
    return f"{url.partition('?')[0]}?{urlencode(checks | options)}"


def _broker(home: Path) -> dict[str, Any]:
    if url := address("REDIS_URL", "redis", "rediss", "redis+socket"):
        return {
            "CELERY_BROKER_URL": _redis_url(url),
            "CELERY_BROKER_TRANSPORT_OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 3, "max_retries": 0},
        }
    return {
        "CELERY_BROKER_URL": "files://localhost",
        "CELERY_BROKER_TRANSPORT": "core.file_queue:Transport",
        "CELERY_BROKER_TRANSPORT_OPTIONS": {"folder": str(home / "queue" / "messages")},
    }


def celery(home: Path) -> dict[str, Any]:
    quick_tasks = "core.tasks.send_due_mail", "ops.tasks.sweep"
    return _broker(home) | {
        # A worker that is given no queue takes from both.
        "CELERY_TASK_QUEUES": {name: {"exchange": name, "routing_key": name} for name in (MAIN_QUEUE, MAIL_QUEUE)},
        "CELERY_TASK_DEFAULT_QUEUE": MAIN_QUEUE,
        "CELERY_TASK_ROUTES": {task: {"queue": MAIL_QUEUE} for task in quick_tasks},
        "CELERY_BROKER_CONNECTION_MAX_RETRIES": None,
        "CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP": True,
        "CELERY_TASK_IGNORE_RESULT": True,
        # The database says what is pending, so a message that cannot be sent need not hold up a request.
        "CELERY_TASK_PUBLISH_RETRY": False,
        "CELERY_WORKER_ENABLE_REMOTE_CONTROL": False,
        "CELERY_WORKER_PREFETCH_MULTIPLIER": 1,
        "CELERY_BEAT_SCHEDULER": "django_celery_beat.schedulers:DatabaseScheduler",
    }
