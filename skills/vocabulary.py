"""The vocabulary as each process holds it in memory, and new names joining it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count

from core import revisions
from core.cache import Held
from core.db import sql
from core.records.text import fold
from skills.extraction import Extractor
from skills.models import Alias, Skill, WordUsage

HOLDERS_TO_APPROVE = 5


class Entry(NamedTuple):
    id: int
    name: str
    category: str


@dataclass(frozen=True)
class Vocabulary:
    """The skills that anyone may be shown. Pending and hidden ones are not here."""

    revision: int
    entries: dict[int, Entry]
    aliases: dict[int, list[str]]
    by_key: dict[str, int]
    doubts: dict[str, int]  # see `skills.learning`

    def find(self, name: str) -> Entry | None:
        return self.entries.get(self.by_key.get(fold(name), -1))

    def names_of(self, entry: Entry) -> list[str]:
        return [entry.name, *self.aliases.get(entry.id, ())]

    def terms(self) -> list[tuple[str, int]]:
        return [(name, entry.id) for entry in self.entries.values() for name in self.names_of(entry)]

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.terms(), self.doubts)


_held: Held[Vocabulary] = Held()


def current(revision: int | None = None) -> Vocabulary:
    """The vocabulary of now. Give its revision if you have just read it, to save a query."""
    at = revisions.current()[revisions.VOCABULARY] if revision is None else revision
    return _held.get(at, lambda _: _load(at))


def _load(revision: int) -> Vocabulary:
    skills = list(
        Skill.objects.filter(status=Skill.Status.ACTIVE).order_by("id").values_list("id", "name", "category", "key")
    )
    aliases = list(
        Alias.objects.filter(skill__status=Skill.Status.ACTIVE).order_by("id").values_list("name", "skill_id", "key")
    )
    aliases_by_skill: dict[int, list[str]] = {}
    for name, pk, _ in aliases:
        aliases_by_skill.setdefault(pk, []).append(name)
    return Vocabulary(
        revision,
        {pk: Entry(pk, name, category) for pk, name, category, _ in skills},
        aliases_by_skill,
        {key: pk for _, pk, key in aliases} | {key: pk for pk, _, _, key in skills},
        WordUsage.objects.values_list("doubts", flat=True).first() or {},
    )


def changed() -> None:
    """Call inside any transaction that changes the active skills or their aliases."""
    revisions.advance(revisions.VOCABULARY)


def ids_by_key(keys: Collection[str]) -> dict[str, int]:
    """The skills of any status that these folded names or aliases stand for."""
    aliases = sql.rows_in('SELECT "key", skill_id FROM skills_alias WHERE "key" IN ({})', keys)
    return dict(aliases + sql.rows_in('SELECT "key", id FROM skills_skill WHERE "key" IN ({})', keys))


def admit(names: Iterable[str], *, vouched: bool) -> dict[str, int]:
    """The skill id of each name as given. New names become skills: pending, unless a job or an admin vouches."""
    keys = {name: fold(name) for name in dict.fromkeys(names)}
    known = ids_by_key(set(keys.values()))
    new = {key: name for name, key in reversed(keys.items()) if key not in known}
    if new:
        rows = [(name, key, "", Skill.Status.PENDING.value) for key, name in sorted(new.items())]
        sql.insert_new("skills_skill", ("name", "key", "category", "status"), rows)
        known |= ids_by_key(new)
    if vouched:
        approve(set(known.values()))
    return {name: known[key] for name, key in keys.items()}


def approve(skill_ids: Collection[int]) -> None:
    pending = Skill.objects.filter(status=Skill.Status.PENDING)
    if sum(pending.filter(pk__in=chunk).update(status=Skill.Status.ACTIVE) for chunk in sql.chunks(skill_ids, 10_000)):
        changed()


def approve_widely_held(skill_ids: Collection[int]) -> None:
    for chunk in sql.chunks(skill_ids, 10_000):
        pending = Skill.objects.filter(pk__in=chunk, status=Skill.Status.PENDING).annotate(holders=Count("holdings"))
        approve(list(pending.filter(holders__gte=HOLDERS_TO_APPROVE).values_list("pk", flat=True)))
