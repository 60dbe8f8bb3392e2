"""Celery's broker when there is no Redis: a folder with one file for each message.

Kombu's own filesystem transport lets a worker take a message that is still being written, and the worker then dies.
"""

import logging
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

logger = logging.getLogger(__name__)


class Channel(virtual.Channel):
    @property
    def _folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])

    def _files(self, queue: str) -> list[Path]:
        """Oldest first."""
        return sorted(self._folder.glob(f"*.{queue}.msg"))

    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / f"{time.time_ns()}_{uuid.uuid4()}.{queue}.draft"
        try:
            draft.write_text(json.dumps(message), "utf-8")
            draft.rename(draft.with_suffix(".msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for path in self._files(queue):
            # Of two workers that read one file, only the one that deletes it has the message.
            with suppress(OSError):
                content = path.read_bytes()
                path.unlink()
                if message := self._decoded(content):
                    return message
                logger.warning("The queue's file %s holds no task, and was dropped.", path.name)
        raise Empty

    def _decoded(self, content: bytes) -> dict[str, Any] | None:
        """None for a damaged message, as a power cut leaves. The sweep finds the work that it stood for."""
        try:
            raw: dict[str, Any] = json.loads(content)
            message = self.Message(raw, channel=self)
            _arguments, _keywords, _options = message.decode()
            names = message.headers["task"], message.headers["id"], message.delivery_tag
        except Exception:  # Any bytes may be there.
            return None
        return raw if all(isinstance(name, str) for name in names) else None

    def _size(self, queue: str) -> int:
        return len(self._files(queue))

    def _purge(self, queue: str) -> int:
        files = self._files(queue)
        for path in files:
            path.unlink(missing_ok=True)
        return len(files)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "files"
    polling_interval = 0.1
