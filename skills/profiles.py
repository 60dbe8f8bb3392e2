"""Profiles: a user's skills, and where and how they want to work."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts.erasure import readmit, user_erasing
from accounts.locks import Lock, lock_ids, lock_refs, lock_user
from accounts.models import User
from accounts.users import create_users
from core.db import bulk, sql
from core.db.retries import atomically
from core.records import fields
from core.records.batch import KEEP, Field, Record, RecordKind, Tally, merged_by_id
from skills import vocabulary
from skills.models import Skill, UserSkill

MAX_SKILLS = 500
_COLUMNS = {"location": "locations", "employment_type": "employment_types", "personalise": "personalise"}


def save_profiles(records: Sequence[Record]) -> Tally:
    merged = merged_by_id(records)
    stored = lock_refs(merged, Lock.CHANGE)
    new = create_users(merged.keys() - stored.keys(), Lock.CHANGE)
    users = stored | new
    by_user = {users[ref].id: record for ref, record in merged.items() if ref in users}
    skills = {pk: record["skills"] for pk, record in by_user.items() if "skills" in record}
    touched = _set_wishes(by_user) | _set_skills(skills)
    updated = sum(user.id in touched for user in stored.values())
    dropped = len(merged) - len(by_user)
    return Tally(created=len(new), updated=updated, unchanged=len(stored) - updated, dropped=dropped)


def _readmit_and_save(records: Sequence[Record]) -> Tally:
    readmit({record["id"] for record in records})
    return save_profiles(records)


def _set_wishes(records: dict[int, Record]) -> set[int]:
    concerned = [pk for pk, record in records.items() if not _COLUMNS.keys().isdisjoint(record)]
    changed = []
    for user in User.objects.filter(pk__in=concerned):
        given = {column: records[user.pk][name] for name, column in _COLUMNS.items() if name in records[user.pk]}
        if any(getattr(user, column) != value for column, value in given.items()):
            vars(user).update(given)
            changed.append(user)
    User.objects.bulk_create(changed, update_conflicts=True, update_fields=_COLUMNS.values(), unique_fields=["pk"])
    return {user.pk for user in changed}


def _set_skills(names_by_user: dict[int, list[str]]) -> set[int]:
    ids = vocabulary.admit((name for names in names_by_user.values() for name in names), vouched=False)
    wanted = dict.fromkeys((user, ids[name]) for user, names in names_by_user.items() for name in names)
    query = "SELECT user_id, skill_id, id FROM skills_userskill WHERE user_id IN ({})"
    held = {(user, skill): pk for user, skill, pk in sql.rows_in(query, names_by_user)}
    dropped = held.keys() - wanted.keys()
    for chunk in sql.chunks(dropped, 10_000):
        UserSkill.objects.filter(pk__in=[held[pair] for pair in chunk]).delete()
    had_skills = {user for user, _ in held}
    added = [pair for pair in wanted if pair not in held]
    _hold(
        (user, skill, UserSkill.Source.UPDATE if user in had_skills else UserSkill.Source.IMPORT)
        for user, skill in added
    )
    _forget_unheld({skill for _, skill in dropped})
    return {user for user, _ in (*dropped, *added)}


def _hold(holdings: Iterable[tuple[int, int, UserSkill.Source]]) -> None:
    now = sql.moment(timezone.now())
    rows = [(user, skill, source.value, now) for user, skill, source in holdings]
    bulk.insert_many("skills_userskill", ("user_id", "skill_id", "source", "added_at"), rows)
    vocabulary.approve_widely_held({row[1] for row in rows})


PROFILES = RecordKind(
    "profiles",
    {
        "id": Field(fields.identifier, required=True),
        "skills": Field(fields.names(MAX_SKILLS), "list"),
        "location": Field(fields.names(50), "list"),
        "employment_type": Field(fields.names(50), "list"),
        "personalise": Field(fields.flag, "flag", empty=KEEP),
    },
    save_profiles,
)
READMITTED_PROFILES = replace(PROFILES, save=_readmit_and_save)


def add_skills(user: User, names: Sequence[str], source: UserSkill.Source) -> None:
    """Adds to the user's skills. Raises `fields.Invalid` for a bad name, or past MAX_SKILLS."""
    checked = PROFILES.fields["skills"].rule(names)
    atomically(lambda: _add_skills(user, checked, source))


def _add_skills(user: User, names: Sequence[str], source: UserSkill.Source) -> None:
    lock_user(user)
    ids = dict.fromkeys(vocabulary.admit(names, vouched=False).values())
    if len(ids.keys() | skills_of(user.pk).keys()) > MAX_SKILLS:
        raise fields.Invalid(f"has more than {MAX_SKILLS} items")
    _hold((user.pk, skill, source) for skill in ids)


@transaction.atomic
def remove_holdings(holdings: QuerySet[UserSkill]) -> None:
    """Takes skills from people. A plain `delete` would leave their own wording in the vocabulary."""
    lock_ids(set(holdings.values_list("user_id", flat=True)), Lock.CHANGE)
    skill_ids = set(holdings.values_list("skill_id", flat=True))
    holdings.delete()
    _forget_unheld(skill_ids)


def remove_skill(user: User, skill_id: int) -> None:
    remove_holdings(user.held_skills.filter(skill_id=skill_id))


@receiver(user_erasing)
def _erase(user: User, **signal: Any) -> None:
    remove_holdings(user.held_skills.all())


def _forget_unheld(skill_ids: Collection[int]) -> None:
    """A name that was never approved is its holders' own text, and goes with the last of them."""
    for chunk in sql.chunks(skill_ids, 10_000):
        pending = Skill.objects.filter(Q(status=Skill.Status.PENDING) | Q(hidden_while_pending=True), pk__in=chunk)
        # Locked first, or the deletion would take a holding that someone else has just added.
        if locked := list(pending.select_for_update().order_by("pk").values_list("pk", flat=True)):
            pending.filter(pk__in=locked, holdings=None, job_skills=None).delete()


def skills_of(user_id: int, *, hidden_too: bool = True) -> dict[int, str]:
    """Names by skill id, in the order in which they were added. Pending skills count for their holders."""
    query = (
        "SELECT s.id, s.name, s.status FROM skills_userskill h JOIN skills_skill s ON s.id = h.skill_id "
        "WHERE h.user_id = %s ORDER BY h.id"
    )
    return {pk: name for pk, name, status in sql.rows(query, [user_id]) if hidden_too or status != Skill.Status.HIDDEN}


def profile_record(user: User) -> Record:
    wishes = {name: getattr(user, column) for name, column in _COLUMNS.items()}
    return {"id": user.ref, "skills": list(skills_of(user.pk).values()), **wishes}
