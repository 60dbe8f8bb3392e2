"""Making one skill of several."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef

from skills import vocabulary
from skills.models import Alias, Skill, UserSkill, skill_merging


@transaction.atomic
def merge_skills(source_ids: Collection[int], *, into: int) -> list[str]:
    """Moves every profile, job and alias to `into`. Returns the old names, now aliases.

    Raises `Skill.DoesNotExist`, with nothing changed, if that skill has gone.
    """
    vocabulary.changed()  # First, since its lock puts merges in line.
    skills = Skill.objects.select_for_update()
    target = skills.get(pk=into)
    sources = list(skills.filter(pk__in=source_ids).exclude(pk=into).order_by("pk"))
    for source in sources:
        _merge(source, target)
    target.synonym_of = None  # It may have been one of the sources.
    target.save()
    vocabulary.approve_popular([target.pk])
    return [source.name for source in sources]


def _merge(source: Skill, target: Skill) -> None:
    _move_user_skills(source, target)
    skill_merging.send(Skill, source=source, target=target)
    source.aliases.update(skill=target, is_manual=True)
    alias = {"skill": target, "name": source.name, "is_manual": True}
    Alias.objects.update_or_create(key=source.key, defaults=alias)
    target.category = target.category or source.category
    is_unapproved = target.status in (Skill.Status.PENDING, Skill.Status.NOISE)
    if is_unapproved and source.status == Skill.Status.ACTIVE:
        target.status = Skill.Status.ACTIVE
    source.delete()


def _move_user_skills(source: Skill, target: Skill) -> None:
    """A user with both keeps the one added first, so that their history stays true."""
    same_user = UserSkill.objects.filter(user=OuterRef("user"))
    earlier = same_user.filter(skill=source, added_at__lt=OuterRef("added_at"))
    target.user_skills.filter(Exists(earlier)).delete()
    source.user_skills.filter(Exists(same_user.filter(skill=target))).delete()
    source.user_skills.update(skill=target)
