"""Tags that any page may use."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from portal.descriptions import safe_description

register = template.Library()
register.filter("description", safe_description)


@register.simple_tag(takes_context=True)
def nav_link(context: Any, name: str, label: str) -> str:
    """A menu's link to the named page, marked while the visitor is on it or beneath it."""
    address = reverse(name)
    here = context["request"].path
    current = here == address or (address != "/" and here.startswith(address))
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", label)
