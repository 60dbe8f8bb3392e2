"""The build that a web worker serves from. It follows the database's pointer with no restart."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from core import incidents, revisions
from core.cache import ProcessCache
from core.models import Incident
from recommender.builds import damage, fetches, files
from recommender.builds.models import Build, Recommender
from recommender.builds.pending import request_rebuild
from recommender.builds.pointer import builds_before_live
from recommender.builds.settings import settings_with
from recommender.engine.stored import BrokenBuild


@dataclass
class LoadedBuild:
    fitted: Any  # the recommender's `SkillBuild`, `JobBuild` or `ProjectBuild`; None while there is none
    build: Build | None
    settings: Any
    overrides: Mapping[str, Any]
    default_model: str
    fingerprint: tuple[object, ...] = ()  # of the files that `fitted` maps
    retry_at: float | None = None  # set while it stands in for a build that could not be read
    pending_fetch: fetches.Fetch | None = None  # set while it stands in for a build that is on its way

    @property
    def key(self) -> object:
        """For whatever is derived from `fitted`. A build that was fetched again keeps its id, but is mapped anew."""
        return self.build_id, self.fingerprint

    @property
    def build_id(self) -> int | None:
        return self.build.pk if self.build else None

    @property
    def revision(self) -> int:
        """The build holds every record of its kind up to this revision."""
        return self.build.revision if self.build else 0

    def is_valid(self) -> bool:
        """Asked on each request: a mapped file shows its damage at once, and one cut short kills its reader."""
        if self.retry_at is not None and time.monotonic() > self.retry_at:
            return False
        if self.pending_fetch and not self.pending_fetch.is_alive():
            return False
        return self.build is None or files.fingerprint(self.build) == self.fingerprint


_caches: dict[tuple[str, str], ProcessCache[LoadedBuild]] = defaultdict(ProcessCache)


def live(name: str, revs: Mapping[str, int] | None = None) -> LoadedBuild:
    """What serves now. Give `revisions.current()` if you have just read it, to save a query."""

    def load(previous: LoadedBuild | None) -> LoadedBuild:
        stored = Recommender.objects.select_related("live").filter(name=name)
        recommender = stored.first() or Recommender(name=name)
        builds = [recommender.live, *builds_before_live(recommender)] if recommender.live else []
        overrides = recommender.overrides
        unbuilt = LoadedBuild(None, None, settings_with(name, overrides), overrides, recommender.serving_model)
        if not builds:
            request_rebuild(name)
        return _first_readable(builds, unbuilt, previous)

    revision = (revs or revisions.current())[revisions.BUILDS]
    return _caches[name, ""].get(revision, load, LoadedBuild.is_valid)


def arm_live(
    name: str, revs: Mapping[str, int], *, arm: int, build_id: int | None, overrides: Mapping[str, Any]
) -> LoadedBuild:
    """What serves an experiment's arm: its settings, on its own build if it has one that can be read."""
    main = live(name, revs)

    def load(previous: LoadedBuild | None) -> LoadedBuild:
        merged = {**main.overrides, **overrides}
        shared = replace(
            main, settings=settings_with(name, merged), overrides=merged, retry_at=None, pending_fetch=None
        )
        own = Build.objects.filter(pk=build_id or 0, status=Build.Status.READY)
        return _first_readable(own, shared, previous)

    key = revs[revisions.BUILDS], main.key, build_id
    return _caches[name, str(arm)].get(key, load, LoadedBuild.is_valid)


def _first_readable(builds: Iterable[Build], fallback: LoadedBuild, previous: LoadedBuild | None) -> LoadedBuild:
    for build in builds:
        if previous and previous.key == (build.pk, files.fingerprint(build)):
            return replace(fallback, fitted=previous.fitted, build=build, fingerprint=previous.fingerprint)
        try:
            model, fingerprint = _open(build, may_fetch=fallback.pending_fetch is None)
            return replace(fallback, fitted=model, build=build, fingerprint=fingerprint)
        except fetches.StillFetching as delay:
            fallback = replace(fallback, pending_fetch=delay.fetch)
        except files.MissingCopy:
            continue
        except BrokenBuild as error:
            damage.report(build, str(error))
            retry_at = time.monotonic() + fetches.RETRY_AFTER_SECONDS
            fallback = replace(fallback, retry_at=retry_at)
    return fallback


def _open(build: Build, *, may_fetch: bool) -> tuple[Any, tuple[object, ...]]:
    """The models, with a fingerprint from before they were verified, so that no later change is missed."""
    try:
        fingerprint, model = files.fingerprint(build), files.read(build)
    except files.MissingCopy as error:
        if not may_fetch:
            raise
        if isinstance(error, files.DamagedCopy):
            incidents.record(Incident.Kind.LOCAL_COPY, build.recommender, f"{error} The host fetches it again.")
        fetches.fetch(build)
        try:
            fingerprint, model = files.fingerprint(build), files.read(build)
        except files.MissingCopy as again:
            raise BrokenBuild(f"The build was fetched, and damaged again at once. {again}") from again
    files.clear_cache()
    if build.error:
        Build.objects.filter(pk=build.pk).update(error="")
    return model, fingerprint
