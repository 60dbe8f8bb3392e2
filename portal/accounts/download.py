"""All that the site holds about one person."""

from typing import Any

from accounts.addresses import is_confirmed
from accounts.models import User
from jobs.events import event_records
from jobs.models import Delivery
from projects.personal import project_data
from recommender.experiments.personal import impression_data
from skills import preferences

_ACCOUNT = (
    "email",
    "pending_email",
    "date_joined",
    "last_login",
    "onboarding_started_at",
    "onboarded_at",
    "personalise",
)


def personal_data(user: User) -> dict[str, Any]:
    """Sections with nothing in them are left out."""
    deliveries = Delivery.objects.filter(application__user=user).select_related("application__job").order_by("pk")
    account = {name: value for name in _ACCOUNT if (value := getattr(user, name)) is not None}
    sections = {
        "account": {"id": user.ref, **account, "email_confirmed": is_confirmed(user)},
        **{column: getattr(user, column) for column in preferences.COLUMNS.values()},
        "skills": [
            {"name": entry.skill.name, "source": entry.source, "added_at": entry.added_at}
            for entry in user.user_skills.select_related("skill").order_by("pk")
        ],
        "events": event_records(user.events.select_related("job").defer("job__description").order_by("at", "pk")),
        "applications": [_application(delivery) for delivery in deliveries],
        **impression_data(user),
        **project_data(user),
    }
    return {name: section for name, section in sections.items() if section}


def _application(delivery: Delivery) -> dict[str, Any]:
    job = delivery.application.job
    what = {name: getattr(delivery, name) for name in ("name", "note", "route", "sent_at")}
    return {"job": job and job.ref, "title": job and job.title, "at": delivery.application.at, **what}
