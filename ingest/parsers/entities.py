"""Names and titles that were escaped for a web page, as in `R&amp;D`."""

from typing import Any

from core.records.markup import decode_entities


def decoded(value: Any) -> Any:
    """Twice, since a feed may escape what its source had escaped."""
    if isinstance(value, str):
        return decode_entities(decode_entities(value)) if "&" in value else value
    return list(map(decoded, value)) if isinstance(value, list) else value
