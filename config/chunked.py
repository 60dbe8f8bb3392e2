"""API bodies that come in chunks, as Node's and Java's clients send them. Django takes such a body for none."""

import io
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


def reading_chunks(application: WSGIApplication) -> WSGIApplication:
    def with_length(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower() and environ["PATH_INFO"].startswith("/api/"):
            # One byte past the limit is enough for the view to refuse it.
            body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
            environ.update({"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))})
        return application(environ, start_response)

    return with_length
