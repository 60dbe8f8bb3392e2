"""The vocabulary as each process caches it, and new names joining it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count

from core import revisions
from core.cache import ProcessCache
from core.db import sql
from skills.extraction.extractor import Extractor
from skills.models import Alias, Skill, WordUsage
from text.normalise import fold

USERS_TO_APPROVE = 5


class Entry(NamedTuple):
    id: int
    name: str
    category: str


@dataclass(frozen=True)
class Vocabulary:
    """The skills that anyone may be shown. Pending and hidden ones, and noise, are not here."""

    revision: int
    entries: dict[int, Entry]
    aliases: dict[int, list[str]]
    by_key: dict[str, int]
    ambiguities: dict[str, int]  # see `skills.learning`
    synonyms: dict[int, int]  # the commoner name of the same skill; see `skills.synonyms`

    def canonical(self, skill_id: int) -> int:
        """The same id for every name of one skill."""
        return self.synonyms.get(skill_id, skill_id)

    def find(self, name: str) -> Entry | None:
        return self.entries.get(self.by_key.get(fold(name), -1))

    def ids_of(self, names: Iterable[str]) -> dict[str, int]:
        """Of any status, since a pending or hidden skill counts for whoever names it."""
        keys = {name: fold(name) for name in names}
        others = ids_by_key({key for key in keys.values() if key not in self.by_key})
        ids = {name: self.by_key.get(key) or others.get(key) for name, key in keys.items()}
        return {name: pk for name, pk in ids.items() if pk}

    def terms(self, ids: Iterable[int] | None = None) -> Iterator[tuple[str, int]]:
        """(name or alias, skill id) for those skills or all, each name first."""
        for pk in self.entries if ids is None else ids:
            yield self.entries[pk].name, pk
            yield from ((alias, pk) for alias in self.aliases.get(pk, ()))

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.terms(), self.ambiguities, self.synonyms)


_cache: ProcessCache[Vocabulary] = ProcessCache()


def current(revision: int | None = None) -> Vocabulary:
    """The vocabulary of now. Give its revision if you have just read it, to save a query."""
    at = revisions.current()[revisions.VOCABULARY] if revision is None else revision
    return _cache.get(at, lambda _: _load(at))


def _load(revision: int) -> Vocabulary:
    entries, by_key = {}, {}
    aliases: dict[int, list[str]] = {}
    active = Skill.objects.active().order_by("pk")
    alias_rows = Alias.objects.filter(skill__in=active).order_by("pk")
    for pk, name, key in alias_rows.values_list("skill", "name", "key"):
        aliases.setdefault(pk, []).append(name)
        by_key[key] = pk
    for pk, name, key, category in active.values_list("pk", "name", "key", "category"):
        entries[pk], by_key[key] = Entry(pk, name, category), pk
    learnt = WordUsage.objects.values_list("ambiguities", flat=True).first()
    pairs = active.filter(synonym_of__isnull=False).values_list("pk", "synonym_of")
    synonyms = {rare: common for rare, common in pairs if {rare, common} <= entries.keys()}
    return Vocabulary(revision, entries, aliases, by_key, learnt or {}, synonyms)


def changed() -> None:
    """Call inside any transaction that changes the active skills or their aliases."""
    revisions.advance(revisions.VOCABULARY)


def ids_by_key(keys: Collection[str]) -> dict[str, int]:
    """The skills of any status that these folded names or aliases stand for."""
    aliases = sql.rows_in('SELECT "key", skill_id FROM skills_alias WHERE "key" IN ({})', keys)
    return dict(aliases + sql.rows_in('SELECT "key", id FROM skills_skill WHERE "key" IN ({})', keys))


def names_by_id(skill_ids: Collection[int]) -> dict[int, str]:
    """Of those not hidden, newest first. A QuerySet would add a tenth to a list's time."""
    query = "SELECT id, name, status FROM skills_skill WHERE id IN ({}) ORDER BY id DESC"
    rows = sql.rows_in(query, skill_ids)
    return {pk: name for pk, name, status in rows if status in Skill.NOT_HIDDEN}


def get_or_create(names: Iterable[str], *, trusted: bool) -> dict[str, int]:
    """Each name's skill id. A new skill is pending unless a job or an admin gave it."""
    keys = {name: fold(name) for name in dict.fromkeys(names)}
    known = ids_by_key(set(keys.values()))
    new = {key: name for name, key in reversed(keys.items()) if key not in known}
    if new:
        rows = [(name, key, "", Skill.Status.PENDING.value) for key, name in sorted(new.items())]
        sql.insert_new("skills_skill", ("name", "key", "category", "status"), rows)
        known |= ids_by_key(new)
    if trusted:
        approve(set(known.values()))
    return {name: known[key] for name, key in keys.items()}


def approve(skill_ids: Collection[int]) -> None:
    pending, chunks = Skill.objects.pending(), sql.chunks(skill_ids, 10_000)
    if sum(pending.filter(pk__in=ids).update(status=Skill.Status.ACTIVE) for ids in chunks):
        changed()


def approve_popular(skill_ids: Collection[int]) -> None:
    for chunk in sql.chunks(skill_ids, 10_000):
        pending = Skill.objects.pending().filter(pk__in=chunk).annotate(users=Count("user_skills"))
        approve(list(pending.filter(users__gte=USERS_TO_APPROVE).values_list("pk", flat=True)))
