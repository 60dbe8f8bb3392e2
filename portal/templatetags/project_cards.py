from django import template

from core.db.fulltext import ids_of
from portal.projects.cards import Card, cards
from projects.models import Project

register = template.Library()


@register.simple_tag
def popular_projects(count: int) -> list[Card]:
    return cards(ids_of(Project.objects.listable().most_popular(), count))
