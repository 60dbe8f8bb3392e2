"""The buttons of a page's cards. Rendered one by one, they are a third of the page's time."""

from html import escape
from secrets import token_hex
from types import SimpleNamespace
from typing import Any

from django import template
from django.conf import settings
from django.utils.safestring import SafeString

from accounts.models import User
from portal.jobs.cards import Card
from portal.templatetags.job_facts import quoted_ref

register = template.Library()

_ACTIONS, _ORIGIN = "portal/jobs/_actions.html", "portal/jobs/_origin.html"
_ANY_JOB: Any = SimpleNamespace(pk=token_hex(16), ref=token_hex(16))  # no text on a page can hold these


@register.filter
def seen_by(card: Card, user: User) -> Card:
    return card.seen_by(user)


@register.simple_tag(takes_context=True)
def card_actions(context: Any, card: Card) -> SafeString:
    """What including `_actions.html` gives. Cards with the same marks share one rendering, with their ids put in."""
    rendered = context.render_context.dicts[0].setdefault(__name__, {})  # lasts as long as the page
    marks = card.saved, card.applied, card.list_id
    if marks not in rendered:
        any_card = card._replace(job=_ANY_JOB, dismissed=False)
        rendered[marks] = None if _is_replaced(context) else _render(context, any_card)
    if card.dismissed or rendered[marks] is None:
        return _render(context, card)
    html = rendered[marks].replace(_ANY_JOB.pk, card.key)
    return SafeString(html.replace(_ANY_JOB.ref, escape(quoted_ref(card.job.ref))))


def _is_replaced(context: Any) -> bool:
    """A site's own template may say more of a job than its ids."""
    own = str(settings.BASE_DIR / "templates")
    origins = (context.template.engine.get_template(name).origin.name for name in (_ACTIONS, _ORIGIN))
    return not all(origin.startswith(own) for origin in origins)


def _render(context: Any, card: Card) -> SafeString:
    with context.push(card=card):
        return SafeString(context.template.engine.get_template(_ACTIONS).render(context))
