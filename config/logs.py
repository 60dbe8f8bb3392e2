"""Keeps personal data out of the logs."""

import logging


class RouteInsteadOfPath(logging.Filter):
    """Django logs a failed request by its path, which may hold a user's id."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == "django.request":
            request = getattr(record, "request", None)
            match = getattr(request, "resolver_match", None)
            route = match.route if match else "(no route)"
            record.msg = "%s %s answered %s"
            record.args = getattr(request, "method", ""), route, getattr(record, "status_code", "")
        return True
