"""Keeps personal data out of the logs."""

import logging


class RouteInsteadOfPath(logging.Filter):
    """Django logs a failed request by its path, which may hold a user's id."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == "django.request":
            request = getattr(record, "request", None)
            route = getattr(getattr(request, "resolver_match", None), "route", "(no route)")
            record.msg, record.args = (
                "%s %s answered %s",
                (getattr(request, "method", ""), route, getattr(record, "status_code", "")),
            )
        return True
