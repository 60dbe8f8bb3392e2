"""How long people take to pick their skills, and how they pick them."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count

from accounts.models import User
from skills.models import UserSkill

# Enough for a steady median, and few enough to read for a page.
LATEST = 2000
SKILL_SOURCES = (UserSkill.Source.SUGGESTION, UserSkill.Source.SEARCH, UserSkill.Source.RESUME)


class Onboarding(NamedTuple):
    seconds: list[float]  # from start to finish, one for each person
    skills: Counter[str]  # those that they have added on the site, by way of adding


def onboarding_since(since: datetime) -> Onboarding:
    """Of the latest people to finish."""
    finished = User.objects.filter(onboarded_at__gte=since, onboarding_started_at__isnull=False)
    people = list(
        finished.order_by("-onboarded_at").values_list("id", "onboarding_started_at", "onboarded_at")[:LATEST]
    )
    held = UserSkill.objects.filter(user__in=[person[0] for person in people], source__in=SKILL_SOURCES)
    return Onboarding(
        [(end - start).total_seconds() for _, start, end in people if start and end],
        Counter(dict(held.values_list("source").annotate(Count("id")))),
    )
