"""The rule for a description, which may be text or HTML."""

from typing import Any

from core.records.fields import Invalid, Rule, text

MAX_TAGS_IN_HTML = 5_000


def description(limit: int) -> Rule:
    """Text or HTML. Each tag costs every view of the page a little, so their number has a limit."""
    as_text = text(limit)

    def rule(value: Any) -> str:
        cleaned = str(as_text(value))
        if cleaned.count("<") > MAX_TAGS_IN_HTML:
            raise Invalid(f"has more than {MAX_TAGS_IN_HTML:,} HTML tags")
        return cleaned

    return rule
