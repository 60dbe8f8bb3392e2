"""Profiles: a user's skills, and their preferences."""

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
from core.records.batch import KEEP, FieldSpec, Record, RecordKind, SaveCounts, merged_by_id, write
from skills import preferences, vocabulary
from skills.models import Skill, UserSkill
from skills.preferences import StatedPreferences
from text.normalise import fold_words

MAX_SKILLS = 500
_COLUMNS = preferences.COLUMNS | {"personalise": "personalise"}


def save_profiles(records: Sequence[Record]) -> SaveCounts:
    merged = merged_by_id(records)
    stored = lock_refs(merged, Lock.CHANGE)
    new = create_users(merged.keys() - stored.keys(), Lock.CHANGE)
    users = stored | new
    by_user = {users[ref].id: record for ref, record in merged.items() if ref in users}
    skills = {pk: record["skills"] for pk, record in by_user.items() if "skills" in record}
    changed_ids = _set_preferences(by_user) | _set_skills(skills)
    updated = sum(user.id in changed_ids for user in stored.values())
    dropped = len(merged) - len(by_user)
    return SaveCounts(created=len(new), updated=updated, unchanged=len(stored) - updated, dropped=dropped)


def _readmit_and_save(records: Sequence[Record]) -> SaveCounts:
    readmit({record["id"] for record in records})
    return save_profiles(records)


def _set_preferences(records: dict[int, Record]) -> set[int]:
    concerned = [pk for pk, record in records.items() if not _COLUMNS.keys().isdisjoint(record)]
    changed = []
    for user in User.objects.filter(pk__in=concerned):
        given = {column: records[user.pk][name] for name, column in _COLUMNS.items() if name in records[user.pk]}
        given = preferences.with_period({"salary_min": user.salary_min, "salary_period": user.salary_period} | given)
        if any(getattr(user, column) != value for column, value in given.items()):
            vars(user).update(given)
            changed.append(user)
    User.objects.bulk_create(changed, update_conflicts=True, update_fields=_COLUMNS.values(), unique_fields=["pk"])
    return {user.pk for user in changed}


def _set_skills(names_by_user: dict[int, list[str]]) -> set[int]:
    every_name = (name for names in names_by_user.values() for name in names)
    ids = vocabulary.get_or_create(every_name, trusted=False)
    wanted = dict.fromkeys((user, ids[name]) for user, names in names_by_user.items() for name in names)
    query = "SELECT user_id, skill_id, id FROM skills_userskill WHERE user_id IN ({})"
    stored = {(user, skill): pk for user, skill, pk in sql.rows_in(query, names_by_user)}
    dropped = stored.keys() - wanted.keys()
    for chunk in sql.chunks(dropped, 10_000):
        UserSkill.objects.filter(pk__in=[stored[pair] for pair in chunk]).delete()
    added = [pair for pair in wanted if pair not in stored]
    sources = {user: UserSkill.Source.UPDATE for user, _ in stored}
    _insert((user, pk, sources.get(user, UserSkill.Source.IMPORT)) for user, pk in added)
    _delete_unused({skill for _, skill in dropped})
    return {user for user, _ in (*dropped, *added)}


def _insert(user_skills: Iterable[tuple[int, int, UserSkill.Source]]) -> None:
    now = sql.moment(timezone.now())
    rows = [(user, skill, source.value, now) for user, skill, source in user_skills]
    bulk.insert_many("skills_userskill", ("user_id", "skill_id", "source", "added_at"), rows)
    vocabulary.approve_popular({row[1] for row in rows})


PROFILES = RecordKind(
    "profiles",
    {
        "id": FieldSpec(fields.identifier, required=True),
        "skills": FieldSpec(fields.names(MAX_SKILLS), "list"),
        **preferences.FIELDS,
        "personalise": FieldSpec(fields.flag, "flag", empty=KEEP),
    },
    save_profiles,
)
READMITTED_PROFILES = replace(PROFILES, save=_readmit_and_save)
# What a person gives on a page is refused, where a file's would be left empty.
TYPED_PROFILES = replace(
    PROFILES, fields={name: spec._replace(lenient=False) for name, spec in PROFILES.fields.items()}
)


def save_preferences(user: User, values: Record) -> None:
    """Sets those of `preferences.FIELDS` that are given. Raises `InvalidRecords`."""
    write(TYPED_PROFILES, [{"id": user.ref, **values}])
    user.refresh_from_db(fields=list(preferences.COLUMNS.values()))


def change_hidden_companies(changes: Sequence[tuple[int, str, bool]]) -> None:
    """Takes (user id, company, whether to hide it), in the caller's transaction. Lock the users first.

    Where a user has hidden as many as a profile holds, the oldest gives way.
    """
    users = User.objects.only("hidden_companies").in_bulk({user for user, _, _ in changes})
    for pk, company, hides in changes:
        others = [name for name in users[pk].hidden_companies if fold_words(name) != fold_words(company)]
        hidden = [*others, company] if hides else others
        users[pk].hidden_companies = hidden[-preferences.MAX_HIDDEN_COMPANIES :]
    User.objects.bulk_update(users.values(), ["hidden_companies"])


def add_skills(user: User, names: Sequence[str], source: UserSkill.Source) -> None:
    """Adds to the user's skills. Raises `fields.Invalid` for a bad name, or past MAX_SKILLS."""
    checked = PROFILES.fields["skills"].rule(names)
    atomically(lambda: _add_skills(user, checked, source))


def _add_skills(user: User, names: Sequence[str], source: UserSkill.Source) -> None:
    lock_user(user)
    ids = dict.fromkeys(vocabulary.get_or_create(names, trusted=False).values())
    if len(ids.keys() | skills_of(user.pk).keys()) > MAX_SKILLS:
        raise fields.Invalid(f"has more than {MAX_SKILLS} items")
    _insert((user.pk, skill, source) for skill in ids)


@transaction.atomic
def remove_user_skills(user_skills: QuerySet[UserSkill]) -> None:
    """Takes skills from people. A plain `delete` would leave their own wording in the vocabulary."""
    lock_ids(set(user_skills.values_list("user_id", flat=True)), Lock.CHANGE)
    skill_ids = set(user_skills.values_list("skill_id", flat=True))
    user_skills.delete()
    _delete_unused(skill_ids)


@receiver(user_erasing)
def _erase(user: User, **signal: Any) -> None:
    remove_user_skills(user.user_skills.all())


def _delete_unused(skill_ids: Collection[int]) -> None:
    """A name that was never approved is its users' own text, and goes with the last of them."""
    never_approved = Q(status=Skill.Status.PENDING) | Q(hidden_while_pending=True)
    for chunk in sql.chunks(skill_ids, 10_000):
        pending = Skill.objects.filter(never_approved, pk__in=chunk)
        # Locked first, or the deletion would take it from someone who has just added it.
        if locked := list(pending.select_for_update().order_by("pk").values_list("pk", flat=True)):
            pending.filter(pk__in=locked, user_skills=None, job_skills=None).delete()


def skills_of(user_id: int, *, hidden_too: bool = True) -> dict[int, str]:
    """Names by skill id, oldest first. A QuerySet would add a tenth to a request's time."""
    source = "skills_userskill own JOIN skills_skill s ON s.id = skill_id"
    rows = sql.rows(f"SELECT s.id, name, status FROM {source} WHERE user_id = %s ORDER BY own.id", [user_id])
    return {pk: name for pk, name, status in rows if hidden_too or status in Skill.NOT_HIDDEN}


def profile_row(ref: str) -> tuple[int, str, bool, StatedPreferences, list[int]] | None:
    """Id, ref, personalise, preferences and skill ids. In SQL, because every list reads it."""
    skill_ids = sql.spaced("skill_id", "skills_userskill WHERE user_id = u.id ORDER BY id")
    columns = f"id, personalise, {skill_ids}, {preferences.selected_columns()}"
    for pk, personalise, skills, *stated in sql.rows(f"SELECT {columns} FROM accounts_user u WHERE ref = %s", [ref]):
        return pk, ref, bool(personalise), StatedPreferences.from_row(stated), list(map(int, skills.split()))
    return None


def profile_record(user: User) -> Record:
    stated = StatedPreferences.of(user).as_record()
    return {"id": user.ref, "skills": list(skills_of(user.pk).values()), **stated, "personalise": user.personalise}
