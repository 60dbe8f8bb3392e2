"""Skills as records: their rules, and the one function that saves them."""

from collections.abc import Sequence

from core import revisions
from core.records import fields
from core.records.batch import FieldSpec, Record, RecordKind, SaveCounts
from skills import vocabulary
from skills.merging import merge_skills
from skills.models import Alias, Skill
from text.normalise import fold


def _name(value: object) -> str:
    """Checked as a list's item is, so that the name can be one."""
    return str(fields.names(1)([value])[0])


def save_skills(records: Sequence[Record]) -> SaveCounts:
    """Given aliases replace the stored ones, except the manual ones and other skills'."""
    revisions.lock(revisions.VOCABULARY)  # or two lists of aliases, sent at once, would both be kept
    known = set(vocabulary.ids_by_key({fold(record["name"]) for record in records}).values())
    approved = set(Skill.objects.pending().filter(pk__in=known).values_list("pk", flat=True))
    ids = vocabulary.get_or_create([record["name"] for record in records], trusted=True)
    merged: dict[int, Record] = {}
    for record in records:
        merged.setdefault(ids[record["name"]], {}).update(record)
    skills = Skill.objects.prefetch_related("aliases").in_bulk(merged)
    touched = approved | _vouch_for(skills) | _set_categories(skills, merged) | _set_aliases(skills, merged)
    if touched:
        vocabulary.changed()
    return SaveCounts(created=len(merged.keys() - known), updated=len(touched & known), unchanged=len(known - touched))


def _vouch_for(skills: dict[int, Skill]) -> set[int]:
    """A vocabulary lists skills, whatever they look like. Returns those that had been taken for noise."""
    restored = {pk for pk, skill in skills.items() if skill.status == Skill.Status.NOISE}
    Skill.objects.filter(pk__in=skills, is_reviewed=False).update(is_reviewed=True)
    Skill.objects.filter(pk__in=restored).update(status=Skill.Status.ACTIVE)
    return restored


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
    dropped = [alias for alias in stored if not alias.is_manual and alias.key not in wanted[alias.skill_id]]
    Alias.objects.filter(pk__in=[alias.pk for alias in dropped]).delete()
    claims = {key: pk for pk, names in reversed(wanted.items()) for key in names}
    _merge_pending(claims)
    taken = vocabulary.ids_by_key(claims)
    free = {key: pk for key, pk in claims.items() if key not in taken}
    added = [Alias(skill_id=pk, name=wanted[pk][key], key=key) for key, pk in free.items()]
    Alias.objects.bulk_create(added, ignore_conflicts=True)
    return {alias.skill_id for alias in dropped + added}


def _merge_pending(claims: dict[str, int]) -> None:
    """Profiles that used an alias before it was loaded end as if it had come first."""
    for key, skill in Skill.objects.pending().in_bulk(claims, field_name="key").items():
        merge_skills([skill.pk], into=claims[key])
        Alias.objects.filter(key=key).delete()  # The load's own takes its place.


SKILLS = RecordKind(
    "skills",
    {
        "name": FieldSpec(_name, required=True),
        "aliases": FieldSpec(fields.names(200), "list"),
        "category": FieldSpec(fields.line(fields.MAX_NAME), empty=""),
    },
    save_skills,
    always=("name",),
)
