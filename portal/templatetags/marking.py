from collections.abc import Container
from html import escape

from django import template
from django.utils.safestring import SafeString

from text.search_words import matching_spans

register = template.Library()


@register.filter
def marked(text: str, terms: Container[str] | None) -> SafeString:
    """The text, escaped, with `<mark>` round the words that have one of a query's terms."""
    text, spans = str(text), list[list[int]]()
    for start, stop in matching_spans(text, terms) if terms else ():
        if spans and not text[spans[-1][1] : start].strip():
            spans[-1][1] = max(stop, spans[-1][1])
        else:
            spans.append([start, stop])
    html, written = "", 0
    for start, stop in spans:
        html += f"{escape(text[written:start])}<mark>{escape(text[start:stop])}</mark>"
        written = stop
    return SafeString(html + escape(text[written:]))
