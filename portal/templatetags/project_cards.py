from django import template

from portal.projects.cards import Card, cards
from projects.models import Project

register = template.Library()


@register.simple_tag
def popular_projects(count: int) -> list[Card]:
    return cards(list(Project.objects.listable().most_popular().ids()[:count]))
