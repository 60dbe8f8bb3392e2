"""Which requests show a person's interest."""

from functools import lru_cache

from crawlerdetect import CrawlerDetect
from django.http import HttpRequest

MOST_AGENT_CHARACTERS = 400
_PURPOSE_HEADERS = ("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz")


def is_a_person(request: HttpRequest) -> bool:
    """False for a known crawler, and for a page that a browser fetches or previews unasked."""
    if request.method == "HEAD" or any(header in request.headers for header in _PURPOSE_HEADERS):
        return False
    return not _is_crawler(request.headers.get("User-Agent", "")[:MOST_AGENT_CHARACTERS])


def is_a_reload(request: HttpRequest) -> bool:
    """Browsers ask for a fresh copy on a reload, and on the page that follows a form."""
    return request.headers.get("Cache-Control") in ("max-age=0", "no-cache")


@lru_cache(maxsize=2_000)
def _is_crawler(agent: str) -> bool:
    return bool(agent) and CrawlerDetect().is_crawler(agent)
