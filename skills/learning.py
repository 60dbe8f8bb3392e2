"""Studies the site's postings and tags, and stores what they show about the vocabulary."""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from core import revisions
from core.db import sql
from skills import popularity, vocabulary
from skills.extraction.extractor import Extractor
from skills.extraction.terms import Ambiguity, make_term
from skills.extraction.usage import UsageCounts
from skills.models import Alias, DistinctPair, Skill, UserSkill, WordUsage
from skills.noise import LIKE_SKILLS, is_noise, skill_scores
from skills.synonyms import find_synonyms
from text.encoder import Encoder

CHANGE = 0.1  # The site is studied again when its jobs or skills have moved by this share,
LIFETIME = timedelta(days=1)  # or after this long.
HELD_SHARE = 0.01  # A name on this share of profiles is a skill, whatever it looks like.


class _Names(NamedTuple):
    names: dict[int, str]
    aliases: list[tuple[str, int]]
    curated: set[int]  # They have a category or an alias, so came from a vocabulary.
    tags: dict[int, str]  # Employers' tags that nobody has vouched for.


def is_due(jobs: int, encoder: Encoder | None, *, eager: bool = False) -> bool:
    """Whether a site that has this many jobs has changed enough. If `eager`, one new skill is."""
    last = WordUsage.objects.defer("ambiguities").first()
    if last is None:
        return jobs > 0
    skills = Skill.objects.listed().count()
    has_moved = abs(jobs - last.jobs) > CHANGE * last.jobs
    has_moved |= abs(skills - last.skills) > (0 if eager else CHANGE * last.skills)
    has_new_encoder = encoder is not None and encoder.identity != last.encoder
    return has_moved or has_new_encoder or timezone.now() - last.learnt_at > LIFETIME


def learn(postings: Iterable[tuple[str, Collection[int]]], encoder: Encoder | None, *, jobs: int) -> None:
    """Studies (text, tagged skills) pairs drawn from `jobs` jobs, which may go stale."""
    names, aliases, curated, tags = _read_names()
    usage = UsageCounts(Extractor([(name, pk) for pk, name in names.items()] + aliases), postings)
    shares = _profile_shares()
    ambiguities = usage.ambiguities(curated, shares)
    # Without the encoder, what it last found stands.
    stored_noise = Skill.objects.noise().values_list("pk", flat=True)
    noise = tags.keys() & stored_noise
    if encoder:
        generic = _generic(names, ambiguities)
        scores = skill_scores(tags | {pk: names[pk] for pk in generic}, encoder)
        ambiguities |= {key: int(Ambiguity.BROAD) for pk, key in generic.items() if scores.get(pk, 0) >= LIKE_SKILLS}
        ordinary = usage.ordinary_words()
        suspects = (pk for pk in tags.keys() & scores.keys() if shares.get(pk, 0) < HELD_SHARE)
        noise = {pk for pk in suspects if is_noise(tags[pk], scores[pk], ordinary.get(pk))}
    synonyms = _find_synonyms({pk: name for pk, name in names.items() if pk not in noise}, tags, encoder)
    row = {"ambiguities": ambiguities, "jobs": jobs, "skills": len(names), "learnt_at": timezone.now()}
    with transaction.atomic():
        revisions.lock(revisions.VOCABULARY)
        is_changed = ambiguities != vocabulary.current().ambiguities
        if _store_noise(noise) | _store_synonyms(synonyms) | is_changed:
            vocabulary.changed()
        WordUsage.objects.update_or_create(pk=1, defaults=row | {"encoder": encoder.identity if encoder else ""})


def _read_names() -> _Names:
    listed = Skill.objects.listed().order_by("pk")
    rows = list(listed.values_list("pk", "name", "category"))
    aliases = list(Alias.objects.filter(skill__in=listed).order_by("pk").values_list("name", "skill"))
    curated = {pk for pk, _, category in rows if category} | {pk for _, pk in aliases}
    unreviewed = popularity.tagged(listed.filter(is_reviewed=False))
    tags = {pk: name for pk, name in unreviewed.values_list("pk", "name") if pk not in curated}
    return _Names({pk: name for pk, name, _ in rows}, aliases, curated, tags)


def _generic(names: Mapping[int, str], ambiguities: Mapping[str, int]) -> dict[int, str]:
    """The term keys of the skills that are common words here."""
    keys = {pk: make_term(pk, name).key for pk, name in names.items()}
    return {pk: key for pk, key in keys.items() if ambiguities.get(key) == Ambiguity.GENERIC}


def _profile_shares() -> dict[int, float]:
    rows = UserSkill.objects.filter(user__personalise=True)
    profiles = rows.values("user").distinct().count()
    counts = rows.values_list("skill").annotate(Count("pk"))
    return {pk: n / profiles for pk, n in counts if n >= vocabulary.USERS_TO_APPROVE}


def _find_synonyms(names: Mapping[int, str], tags: Collection[int], encoder: Encoder | None) -> dict[int, int]:
    """A name that someone has vouched for stands for the tags like it. Among tags, the commonest does."""
    if not tags:
        return {}
    counts = popularity.recent_counts()
    best_first = sorted(names, key=lambda pk: (pk in tags, -counts[pk], pk))
    fixed = {pk for pk in names if pk not in tags}
    return find_synonyms({pk: names[pk] for pk in best_first}, fixed, DistinctPair.all_pairs(), encoder)


def _store_noise(noise: set[int]) -> bool:
    """An admin may have spoken since the names were read, so each update checks again."""
    unreviewed = Skill.objects.noise().filter(is_reviewed=False)
    stored = set(unreviewed.values_list("pk", flat=True))
    for ids in sql.chunks(stored - noise, 10_000):
        unreviewed.filter(pk__in=ids).update(status=Skill.Status.ACTIVE)
    for ids in sql.chunks(noise - stored, 10_000):
        Skill.objects.active().filter(pk__in=ids, is_reviewed=False).update(status=Skill.Status.NOISE)
    return noise != stored


def _store_synonyms(synonyms: Mapping[int, int]) -> bool:
    active, apart = set(Skill.objects.active().values_list("pk", flat=True)), DistinctPair.all_pairs()
    wanted = {pair for pair in synonyms.items() if active.issuperset(pair) and frozenset(pair) not in apart}
    stored = set(Skill.objects.filter(synonym_of__isnull=False).values_list("pk", "synonym_of"))
    changes = {pk: None for pk, _ in stored - wanted} | dict(wanted - stored)
    skills = [Skill(pk=pk, synonym_of_id=head) for pk, head in changes.items()]
    Skill.objects.bulk_update(skills, ["synonym_of"], batch_size=500)
    return bool(changes)
