from django import template

from portal.projects.cards import popular_cards

register = template.Library()
register.simple_tag(popular_cards, name="popular_projects")
