"""How long people take to pick their skills, and how they pick them."""

from collections import Counter
from datetime import datetime

from django.db.models import Count, F

from accounts.models import User
from skills.models import UserSkill

# Enough for a steady median, and few enough to read for a page.
SAMPLE_SIZE = 2000
SKILL_SOURCES = (UserSkill.Source.SUGGESTION, UserSkill.Source.SEARCH, UserSkill.Source.RESUME)


def onboarding_since(since: datetime) -> tuple[list[float], Counter[str]]:
    """The seconds that the latest people took, and their skills' counts by source."""
    finished = User.objects.filter(onboarded_at__gte=since, onboarding_started_at__isnull=False)
    latest = finished.order_by("-onboarded_at")[:SAMPLE_SIZE]
    durations = dict(latest.values_list("id", F("onboarded_at") - F("onboarding_started_at")))
    added = UserSkill.objects.filter(user__in=durations, source__in=SKILL_SOURCES)
    by_source = Counter(dict(added.values_list("source").annotate(Count("id"))))
    return [each.total_seconds() for each in durations.values()], by_source
