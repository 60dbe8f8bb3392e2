"""The same advert from two sources, which each spell it their own way.

The copies stay open, and get one `advert`. So lists show one of them, and another takes over when it closes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from core import revisions
from core.db import sql
from core.db.retries import atomically
from core.db.throttle import throttled_transaction
from core.records.markup import plain_text
from jobs.extraction import skills_by_job, tags_among
from jobs.models import Job
from jobs.places.geometry import distance_km
from jobs.records import advert_fingerprint, save_jobs
from text.normalise import fold, fold_words

# The share of the shorter text's shingles (runs of three words) that the longer must hold. An aggregator may cut a
# text short or add a footer, while two posts of one employer share little more than its boilerplate.
MIN_CONTAINMENT = 0.8
# Of the jobs with one title, employer and town, the newest so many different texts are compared in pairs.
MAX_COMPARED = 50
MAX_GROUP = 1_000  # among more such jobs, only exact copies are one advert
MAX_DISTANCE_KM = 50  # further apart, two towns only share a name
_SAME_ADDRESS = 2.0  # above any containment
_LEGAL_FORMS = {"ltd", "limited", "inc", "llc", "llp", "plc", "gmbh", "ag", "bv", "sa", "ltda", "pte", "pty", "corp"}
_TRACKING = ("utm_", "gh_src", "lever-")


class _Copy(NamedTuple):
    advert: int  # its own fingerprint
    job: Job
    shingles: set[tuple[str, ...]]


class _Member(NamedTuple):
    pk: int
    ref: str
    source: str
    is_plain: bool  # its stored `advert` is its own fingerprint, and not a shared or an outdated one


def link_duplicates() -> None:
    """Gives the copies of an advert a `shared_advert`, and takes it from jobs that are copies no longer.

    Copies share a title, so only the titles of jobs that have changed since the last call are looked at.
    """
    counters = revisions.current()
    linked, latest = counters[revisions.LINKED_JOBS], counters[revisions.JOBS]
    if linked < latest and _has_several_sources():
        _link(_with_changed_titles(linked))
        atomically(partial(revisions.catch_up, revisions.LINKED_JOBS, latest))


def _has_several_sources() -> bool:
    live = Job.objects.not_ended()
    named = live.exclude(source="").values_list("source", flat=True)[:1]
    is_mixed = bool(named) and live.exclude(source=named[0]).exists()
    return is_mixed or live.exclude(shared_advert=None).exists()


def _with_changed_titles(since: int) -> list[int]:
    """The live jobs' keys, oldest first."""
    changed = Job.objects.filter(revision__gt=since).order_by().values_list("title", flat=True).distinct()
    titles = set(map(fold, changed))
    rows = Job.objects.not_ended().order_by("pk").values_list("pk", "title")
    pks: list[int] = []
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:5_000]):
        pks += [pk for pk, title in batch if fold(title) in titles]
        last = batch[-1][0]
    return pks


def _link(pks: list[int]) -> None:
    pairs: list[tuple[float, int, int]] = []
    members: dict[int, set[_Member]] = defaultdict(set)  # by fingerprint
    for copies in _read(_candidate_groups(pks)):
        for advert, job, _ in copies:
            is_plain = job.advert == advert and job.shared_advert is None
            members[advert].add(_Member(job.pk, job.ref, job.source, is_plain))
        distinct = list({copy.advert: copy for copy in copies}.values())
        for one, other in combinations(distinct[-MAX_COMPARED:], 2):
            if similarity := _similarity(one, other):
                pairs.append((similarity, one.advert, other.advert))
    wanted: dict[str, int] = {}
    for own, shared in _merged(pairs, members).items():
        wanted |= {job.ref: shared for job in members[own] if shared != own or not job.is_plain}
    _store(wanted, pks)


def _merged(pairs: list[tuple[float, int, int]], members: dict[int, set[_Member]]) -> dict[int, int]:
    """For each fingerprint, that of its oldest copy.

    Union-find, closest pairs first. Adverts that one source lists apart stay apart.
    """
    parents: dict[int, int] = {}
    sources = {advert: {job.source for job in jobs} for advert, jobs in members.items()}
    oldest = {advert: min(jobs).pk for advert, jobs in members.items()}

    def root(advert: int) -> int:
        while advert in parents:
            advert = parents[advert]
        return advert

    for _, *adverts in sorted(pairs, reverse=True):
        kept, joined = sorted(map(root, adverts), key=oldest.__getitem__)
        if sources[kept].isdisjoint(sources[joined]):
            parents[joined] = kept
            sources[kept] |= sources[joined]
    return {advert: root(advert) for advert in members}


def _store(wanted: dict[str, int], pks: list[int]) -> None:
    linked = Job.objects.exclude(shared_advert=None).values_list("ref", "shared_advert")
    stored = {ref: advert for batch in sql.chunks(pks, 5_000) for ref, advert in linked.filter(pk__in=batch)}
    changed = [ref for ref in stored.keys() | wanted.keys() if stored.get(ref) != wanted.get(ref)]
    for refs in sql.chunks(changed, 250):
        records = [{"id": ref, "shared_advert": wanted.get(ref)} for ref in refs]
        atomically(partial(save_jobs, records, create=False), throttled_transaction)


def _candidate_groups(pks: list[int]) -> set[tuple[int, ...]]:
    """Jobs of several sources that share a title, and an address or else an employer and a town. Oldest first."""
    groups: dict[int, list[tuple[int, int]]] = defaultdict(list)
    rows = Job.objects.order_by("pk").values_list("pk", "source", "title", "company", "location", "url")
    for batch in sql.chunks(pks, 5_000):
        for pk, source, title, company, location, url in rows.filter(pk__in=batch):
            member, folded = (pk, hash(source)), fold(title)
            if url:
                groups[hash((folded, _plain_url(url)))].append(member)
            if company:
                groups[hash((folded, _employer(company), _town(location)))].append(member)
    mixed = (members for members in groups.values() if len({source for _, source in members}) > 1)
    return {tuple(pk for pk, _ in members) for members in mixed if len(members) <= MAX_GROUP}


def _read(groups: Iterable[tuple[int, ...]]) -> Iterator[list[_Copy]]:
    for batch in sql.chunks(sorted(groups), 20):
        jobs = Job.objects.in_bulk([pk for group in batch for pk in group])
        skills = skills_by_job(list(jobs))
        for group in batch:
            yield [_copy(jobs[pk], tags_among(skills[pk])) for pk in group]


def _copy(job: Job, tags: list[int]) -> _Copy:
    words = fold_words(plain_text(job.description)).split()
    size = min(3, len(words))
    shingles = set(zip(*(words[start:] for start in range(size)), strict=False))
    return _Copy(advert_fingerprint(job, tags), job, shingles)


def _similarity(one: _Copy, other: _Copy) -> float:
    """0 for different adverts."""
    if _are_apart(one.job, other.job):
        return 0
    if one.job.url and _plain_url(one.job.url) == _plain_url(other.job.url):
        return _SAME_ADDRESS
    fewer = min(len(one.shingles), len(other.shingles))
    containment = len(one.shingles & other.shingles) / fewer if fewer else MIN_CONTAINMENT
    return containment if containment >= MIN_CONTAINMENT else 0


def _are_apart(one: Job, other: Job) -> bool:
    towns = {_town(one.location), _town(other.location)} - {""}
    if one.point and other.point and distance_km(one.point, other.point) > MAX_DISTANCE_KM:
        return True
    return len(towns) > 1


def _employer(company: str) -> str:
    return "".join(word for word in fold_words(company).split() if word not in _LEGAL_FORMS)


def _town(location: str) -> str:
    return fold_words(location.partition(",")[0])


def _plain_url(url: str) -> str:
    """Without what differs between two links to one page."""
    parts = urlsplit(url)
    query = sorted(pair for pair in parse_qsl(parts.query) if not pair[0].lower().startswith(_TRACKING))
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{query}#{parts.fragment}"
