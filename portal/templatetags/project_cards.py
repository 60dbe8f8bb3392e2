from django import template

from portal.projects.cards import Card, cards_by_id
from projects.models import Project

register = template.Library()


@register.simple_tag
def popular_projects(count: int) -> list[Card]:
    return list(cards_by_id(Project.objects.listable().most_popular()[:count]).values())
