"""The admin's menu. It follows KINDRED_FEATURES and each member of staff's permissions."""

from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Item(NamedTuple):
    title: Any
    icon: str
    page: str  # an admin URL's name
    permissions: tuple[str, ...]  # any one of them lets the item show
    feature: str = ""


def _list(title: Any, icon: str, model: str, feature: str = "", *, guarded_as: str = "") -> Item:
    app, name = model.split(".")
    permissions = tuple(f"{app}.{verb}_{guarded_as or name}" for verb in ("view", "change"))
    return Item(title, icon, f"{app}_{name}_changelist", permissions, feature)


_MENU = {
    _("Recommendations"): [
        Item(_("Dashboard"), "dashboard", "index", ()),
        _list(_("Recommenders"), "tune", "builds.recommender"),
        _list(_("Results"), "monitoring", "experiments.dailyfigure", "jobs"),
        _list(_("Experiments"), "science", "experiments.experiment", "jobs"),
        Item(_("Inspector"), "search", "builds_recommender_inspector", ("jobs.view_event",), "jobs"),
    ],
    _("Records"): [
        _list(_("Jobs"), "work", "jobs.job", "jobs"),
        _list(_("Places"), "location_on", "jobs.place", "jobs"),
        _list(_("Applications"), "send", "jobs.application", "jobs"),
        _list(_("Views"), "visibility", "jobs.view", "jobs"),
        _list(_("All events"), "list", "jobs.event", "jobs"),
        _list(_("Projects"), "memory", "projects.project", "projects"),
        _list(_("Sources"), "rss_feed", "sources.jobsource", "jobs"),
        _list(_("Uploads"), "upload", "ingest.upload"),
    ],
    _("Vocabulary"): [
        _list(_("Skills"), "sell", "skills.skill", "jobs"),
        _list(_("Review queue"), "inbox", "skills.pendingskill", "jobs", guarded_as="skill"),
        _list(_("Not skills"), "block", "skills.noiseskill", "jobs", guarded_as="skill"),
        Item(_("Likely duplicates"), "merge", "skills_skill_duplicates", ("skills.change_skill",), "jobs"),
        _list(_("Synonyms"), "swap_horiz", "builds.synonymgroup"),
        _list(_("People's skills"), "badge", "skills.userskill", "jobs"),
    ],
    _("Access"): [
        _list(_("Users"), "person", "accounts.user"),
        _list(_("Groups"), "group", "auth.group"),
        _list(_("API keys"), "key", "accounts.apikey"),
    ],
    _("Operations"): [
        _list(_("Builds"), "construction", "builds.build"),
        _list(_("Evaluations"), "fact_check", "builds.evaluation", "jobs"),
        _list(_("Settings history"), "history", "builds.settingschange"),
        _list(_("Schedules"), "schedule", "django_celery_beat.periodictask"),
    ],
}


def _is_visible(item: Item, request: HttpRequest) -> bool:
    if item.feature and item.feature not in settings.KINDRED_FEATURES:
        return False
    return not item.permissions or any(map(request.user.has_perm, item.permissions))


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    groups = []
    for title, items in _MENU.items():
        links = [
            {"title": item.title, "icon": item.icon, "link": reverse(f"admin:{item.page}")}
            for item in items
            if _is_visible(item, request)
        ]
        if links:
            groups.append({"title": title, "items": links})
    return groups


def hide_disabled_features(site: Any) -> None:
    """Unregisters their models. Call it before the admin's URLs are read."""
    features = {"jobs": "jobs", "skills": "jobs", "sources": "jobs", "experiments": "jobs", "projects": "projects"}
    for model in list(site._registry):
        feature = features.get(model._meta.app_label)
        if feature and feature not in settings.KINDRED_FEATURES:
            site.unregister(model)
