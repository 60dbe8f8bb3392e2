"""An admin's changes to the vocabulary."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from core import revisions
from skills import vocabulary
from skills.models import DistinctPair, Skill
from text.normalise import fold


@transaction.atomic
def save_skill(skill: Skill, *, aliases: Sequence[str]) -> None:
    """Stores a skill with these aliases. If it was renamed, its old name becomes one too: feeds still use it."""
    vocabulary.changed()
    # Raises `Skill.DoesNotExist` for one that was merged away, which `save` would bring back.
    old_name = [Skill.objects.select_for_update(no_key=True).get(pk=skill.pk).name] if skill.pk else []
    names = {fold(name): name for name in [*old_name, *aliases]}
    skill.key, skill.is_reviewed = fold(skill.name), True
    if set_status(Skill.objects.filter(pk=skill.pk), Skill.Status(skill.status)):
        skill.refresh_from_db(fields=["hidden_while_pending"])
    skill.save()
    names.pop(skill.key, None)
    skill.aliases.exclude(key__in=names).delete()
    for key, name in names.items():
        new = {"name": name, "is_manual": True}
        skill.aliases.update_or_create(key=key, defaults={"name": name}, create_defaults=new)


@transaction.atomic
def set_status(skills: QuerySet[Skill], status: Skill.Status) -> int:
    """Says how many of the skills that changed. It is an admin's word, so it stands."""
    revisions.lock(revisions.VOCABULARY)  # before any skill's row, as `skills.learning` takes them
    skills.update(is_reviewed=True)
    while_pending = Q(status=Skill.Status.PENDING) if status == Skill.Status.HIDDEN else False
    changed = skills.exclude(status=status).update(status=status, hidden_while_pending=while_pending)
    if changed:
        vocabulary.changed()
    return changed


@transaction.atomic
def keep_apart(one: Skill, other: Skill) -> None:
    """They are offered as two skills from now on, however alike they look."""
    vocabulary.changed()
    one, other = sorted((one, other), key=lambda skill: skill.pk)
    DistinctPair.objects.get_or_create(one=one, other=other)
    pair = (one.pk, other.pk)
    Skill.objects.filter(pk__in=pair, synonym_of__in=pair).update(synonym_of=None)
