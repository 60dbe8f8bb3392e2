"""Skills as records: their rules, and the one function that saves them."""

from collections.abc import Sequence

from core import revisions
from core.db import sql
from core.records import fields
from core.records.batch import Field, Record, RecordKind, Tally
from core.records.text import fold
from skills import vocabulary
from skills.merging import merge_skills
from skills.models import Alias, Skill

_one_name = fields.names(1)


def _name(value: object) -> str:
    """Checked as a list's item is, so that the name can be one."""
    return str(_one_name([value])[0])


def save_skills(records: Sequence[Record]) -> Tally:
    """Given aliases replace the stored ones, except the pinned. An alias that another skill has stays with that."""
    revisions.lock(revisions.VOCABULARY)  # or two lists of aliases, sent at once, would both be kept
    known = set(vocabulary.ids_by_key({fold(record["name"]) for record in records}).values())
    approved = set(Skill.objects.filter(pk__in=known, status=Skill.Status.PENDING).values_list("pk", flat=True))
    ids = vocabulary.admit([record["name"] for record in records], vouched=True)
    merged: dict[int, Record] = {}
    for record in records:
        merged.setdefault(ids[record["name"]], {}).update(record)
    skills = Skill.objects.prefetch_related("aliases").in_bulk(merged)
    touched = approved | _set_categories(skills, merged) | _set_aliases(skills, merged)
    if touched:
        vocabulary.changed()
    return Tally(created=len(merged.keys() - known), updated=len(touched & known), unchanged=len(known - touched))


def _set_categories(skills: dict[int, Skill], records: dict[int, Record]) -> set[int]:
    moving: dict[str, list[int]] = {}
    for pk, record in records.items():
        if record.get("category", skills[pk].category) != skills[pk].category:
            moving.setdefault(record["category"], []).append(pk)
    for category, pks in moving.items():
        Skill.objects.filter(pk__in=pks).update(category=category)
    return {pk for pks in moving.values() for pk in pks}


def _set_aliases(skills: dict[int, Skill], records: dict[int, Record]) -> set[int]:
    wanted = {
        pk: {fold(name): name for name in record["aliases"]}
        for pk, record in records.items()
        # A record that reached its skill through an alias does not speak for the skill's other names.
        if "aliases" in record and fold(record["name"]) == skills[pk].key
    }
    stored = (alias for pk in wanted for alias in skills[pk].aliases.all())
    dropped = [alias for alias in stored if not alias.pinned and alias.key not in wanted[alias.skill_id]]
    Alias.objects.filter(pk__in=[alias.pk for alias in dropped]).delete()
    claims = {key: pk for pk, names in reversed(wanted.items()) for key in names}
    _absorb_pending(claims)
    taken = vocabulary.ids_by_key(claims)
    added = {
        key: Alias(skill_id=pk, name=name, key=key)
        for pk, names in reversed(wanted.items())
        for key, name in names.items()
        if key not in taken
    }
    Alias.objects.bulk_create(added.values(), ignore_conflicts=True)
    return {alias.skill_id for alias in (*dropped, *added.values())}


def _absorb_pending(claims: dict[str, int]) -> None:
    """Profiles may use an alias before the vocabulary brings it. They end as if the vocabulary had come first."""
    query = 'SELECT id, "key" FROM skills_skill WHERE status = %s AND "key" IN ({})'
    for pk, key in sql.rows_in(query, claims, [Skill.Status.PENDING.value]):
        merge_skills([pk], into=claims[key])
        Alias.objects.filter(key=key).delete()  # The load's own takes its place.


SKILLS = RecordKind(
    "skills",
    {
        "name": Field(_name, required=True),
        "aliases": Field(fields.names(200), "list"),
        "category": Field(fields.line(fields.MAX_NAME), empty=""),
    },
    save_skills,
    always=("name",),
)
