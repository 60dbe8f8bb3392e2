"""Making one skill of several."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef

from skills import vocabulary
from skills.models import Alias, Skill, UserSkill, skill_merging


@transaction.atomic
def merge_skills(source_ids: Collection[int], *, into: int) -> list[str]:
    """Moves every profile, job and alias to the skill `into`, and returns the old names, which become its aliases.

    Raises `Skill.DoesNotExist`, with nothing changed, if that skill has gone.
    """
    vocabulary.changed()  # First, since its lock puts merges in line.
    skills = Skill.objects.select_for_update()
    target = skills.get(pk=into)
    sources = list(skills.filter(pk__in=source_ids).exclude(pk=into).order_by("pk"))
    for source in sources:
        _absorb(source, target)
    target.save()
    vocabulary.approve_widely_held([target.pk])
    return [source.name for source in sources]


def _absorb(source: Skill, target: Skill) -> None:
    _move_holdings(source, target)
    skill_merging.send(Skill, source=source, target=target)
    source.aliases.update(skill=target, pinned=True)
    Alias.objects.update_or_create(key=source.key, defaults={"skill": target, "name": source.name, "pinned": True})
    target.category = target.category or source.category
    if (target.status, source.status) == (Skill.Status.PENDING, Skill.Status.ACTIVE):
        target.status = Skill.Status.ACTIVE
    source.delete()


def _move_holdings(source: Skill, target: Skill) -> None:
    """Someone who holds both keeps the one that they added first, so that their history stays true."""
    same_person = UserSkill.objects.filter(user=OuterRef("user"))
    target.holdings.filter(Exists(same_person.filter(skill=source, added_at__lt=OuterRef("added_at")))).delete()
    source.holdings.filter(Exists(same_person.filter(skill=target))).delete()
    source.holdings.update(skill=target)
