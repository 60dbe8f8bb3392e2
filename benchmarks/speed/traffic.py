"""The requests that are timed, with users, jobs, skills and queries drawn afresh from the loaded world."""

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import cycle, islice
from typing import Any
from urllib.parse import urlencode

import orjson
from django.conf import settings
from django.contrib import admin
from django.db.models import Model, QuerySet
from django.test import Client
from django.urls import reverse

from accounts.models import User
from benchmarks.speed.postings import queries
from benchmarks.speed.web import Call, Caller
from demo.world import Size, World
from demo.world.behaviour import search_terms
from jobs.models import Event, Job
from projects.models import Project
from skills.profiles import skills_of

SAMPLE_SIZE = 30_000
DRAFTS = 300


def api(path: str, **query: Any) -> Call:
    return Call(f"/api/v1/{path}/?{urlencode(query, doseq=True)}")


def _sampled(rows: QuerySet[Any], *columns: str, limit: int = SAMPLE_SIZE) -> Iterator[Any]:
    """Different values in random order. They come round again only in a world too small to have enough."""
    last = rows.model.objects.latest("pk").pk
    chosen = rows.filter(pk__in=random.sample(range(1, last + 1), min(last, limit)))
    values = list(set(chosen.values_list(*columns, flat=len(columns) == 1)))
    random.shuffle(values)
    return cycle(values)


def _signed_in(user: User) -> str:
    client = Client()
    client.force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"


class Traffic:
    def __init__(self) -> None:
        # Through their events, so that keen users come as often as they would on a site. No row shares a user.
        self._users = _sampled(Event.objects.all(), "user__ref")
        self._jobs = _sampled(Job.objects.open(), "ref")
        self._projects = _sampled(Project.objects.listable(), "ref")
        self._world = World(Size(projects=DRAFTS), seed=1)
        self._terms = search_terms(self._world.market)

    def for_user(self, path: str) -> Caller:
        return lambda: api(path, user=next(self._users))

    def api_calls(self) -> dict[str, Caller]:
        return {
            "Skill suggestions": self._suggestions,
            "Skill search": lambda: api("skills", q=random.choice(self._member()[1])[: random.randint(2, 8)]),
            "Similar projects": lambda: api("recommendations/projects", project=next(self._projects)),
            "Similar jobs": lambda: api("recommendations/similar-jobs", job=next(self._jobs), user=next(self._users)),
            "A draft's projects": lambda: Call("/api/v1/recommendations/projects/", random.choice(self._drafts)),
        }

    def searches(self) -> dict[str, Caller]:
        texts = queries(list(Job.objects.open().values_list("title", flat=True).distinct()))
        return {
            "Job search": lambda: api("jobs", q=next(texts)),
            "Job search, for a user": lambda: api("jobs", q=next(texts), user=next(self._users)),
            "Completions": lambda: api("completions", q=next(texts)[: random.randint(2, 8)]),
        }

    def pages(self) -> dict[str, Caller]:
        """All but the first are asked for by someone who is signed in, which costs more."""
        paths = {
            "Home": lambda: "/",
            "Matches": lambda: reverse("matches"),
            "Jobs": lambda: reverse("jobs"),
            "Jobs, searched": lambda: f"{reverse('jobs')}?{urlencode({'q': random.choice(self._terms)})}",
            "A job": lambda: reverse("job", args=[next(self._jobs)]),
            "Saved jobs": lambda: reverse("saved"),
            "Onboarding": lambda: reverse("onboarding"),
            "Account": lambda: reverse("account"),
            "Projects": lambda: reverse("projects"),
            "Projects, searched": lambda: f"{reverse('projects')}?q={random.choice(('adder', 'counter', 'flip+flop'))}",
            "A project": lambda: reverse("project", args=[next(self._projects)]),
        }

        def by_a_member(name: str) -> Caller:
            return lambda: Call(paths[name](), cookie=_signed_in(self._member()[0]))

        return {"Page: Home, for a stranger": lambda: Call("/")} | {f"Page: {at}": by_a_member(at) for at in paths}

    def admin_pages(self) -> dict[str, Caller]:
        """The dashboard, every list, and the form of one record of each large kind."""
        cookie = _signed_in(User.objects.get_or_create(email="admin@example.com", is_staff=True, is_superuser=True)[0])

        def caller(name: str, *args: Any) -> Caller:
            return lambda: Call(reverse(f"admin:{name}", args=args), cookie=cookie)

        def route(model: type[Model]) -> str:
            return f"{model._meta.app_label}_{model._meta.model_name}"

        admin.autodiscover()
        lists = {model._meta.verbose_name_plural: route(model) for model in admin.site._registry}
        forms = {
            model._meta.verbose_name: (route(model), model.objects.earliest("pk").pk) for model in (User, Job, Project)
        }
        return (
            {"Admin: dashboard": caller("index")}
            | {f"Admin: {name}".capitalize(): caller(f"{at}_changelist") for name, at in lists.items()}
            | {f"Admin: one {name}": caller(f"{at}_change", pk) for name, (at, pk) in forms.items()}
        )

    def _member(self) -> tuple[User, list[str]]:
        """The next user who has finished a profile, and their skills."""
        while True:
            user = User.objects.get(ref=next(self._users))
            if len(skills := list(skills_of(user.pk).values())) >= settings.KINDRED_MIN_SKILLS:
                return user, skills

    def _suggestions(self) -> Call:
        """Part of the way through onboarding: some of a person's skills picked, and others' passed over."""
        own = self._member()[1]
        picked = random.sample(own, random.randint(1, len(own)))
        return api("recommendations/skills", skill=picked, skip=[name for name in self._member()[1] if name not in own])

    @cached_property
    def _drafts(self) -> list[bytes]:
        drawn = (project for project in islice(self._world.projects(), DRAFTS) if "circuit" in project)
        return [orjson.dumps({part: one.get(part) for part in ("name", "description", "circuit")}) for one in drawn]
