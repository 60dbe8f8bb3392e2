"""The build that a web worker serves from. It follows the database's pointer with no restart."""

import time
from collections import defaultdict
from collections.abc import Mapping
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
class Live:
    model: Any  # the recommender's `SkillBuild`, `JobBuild` or `ProjectBuild`; None while there is none
    build: Build | None
    settings: Any
    overrides: Mapping[str, Any]
    default_model: str
    stamp: tuple[object, ...] = ()  # of the files that `model` maps
    retry_at: float | None = None  # set while it stands in for a build that could not be read
    awaited: fetches.Fetch | None = None  # set while it stands in for a build that is on its way

    @property
    def key(self) -> object:
        """For whatever is derived from `model`. A build that was fetched again keeps its id, but is mapped anew."""
        return self.build_id, self.stamp

    @property
    def build_id(self) -> int | None:
        return self.build.pk if self.build else None

    @property
    def revision(self) -> int:
        """The build holds every record of its kind up to this revision."""
        return self.build.revision if self.build else 0

    def is_sound(self) -> bool:
        """Asked on each request: a mapped file shows its damage at once, and one cut short kills its reader."""
        if self.retry_at is not None and time.monotonic() > self.retry_at:
            return False
        if self.awaited and not self.awaited.is_alive():
            return False
        return self.build is None or files.stamp(self.build) == self.stamp


_held: dict[tuple[str, str], ProcessCache[Live]] = defaultdict(ProcessCache)


def live(name: str, revs: Mapping[str, int] | None = None) -> Live:
    """What serves now. Give `revisions.current()` if you have just read it, to save a query."""

    def load(previous: Live | None) -> Live:
        recommender = Recommender.objects.select_related("live").filter(name=name).first() or Recommender(name=name)
        builds = [recommender.live, *builds_before_live(recommender)] if recommender.live else []
        overrides = recommender.overrides
        unbuilt = Live(None, None, settings_with(name, overrides), overrides, recommender.serving_model)
        if not builds:
            request_rebuild(name)
        return _first_readable(builds, unbuilt, previous)

    return _held[name, ""].get((revs or revisions.current())[revisions.BUILDS], load, Live.is_sound)


def arm_live(
    name: str, revs: Mapping[str, int], *, arm: int, build_id: int | None, overrides: Mapping[str, Any]
) -> Live:
    """What serves an experiment's arm: its settings, on its own build if it has one that can be read."""
    main = live(name, revs)

    def load(previous: Live | None) -> Live:
        merged = {**main.overrides, **overrides}
        shared = replace(main, settings=settings_with(name, merged), overrides=merged, retry_at=None, awaited=None)
        return _first_readable(
            list(Build.objects.filter(pk=build_id or 0, status=Build.Status.READY)), shared, previous
        )

    return _held[name, str(arm)].get((revs[revisions.BUILDS], main.key, build_id), load, Live.is_sound)


def _first_readable(builds: list[Build], otherwise: Live, previous: Live | None) -> Live:
    for build in builds:
        if previous and previous.key == (build.pk, files.stamp(build)):
            return replace(otherwise, model=previous.model, build=build, stamp=previous.stamp)
        try:
            model, stamp = _open(build, may_fetch=otherwise.awaited is None)
            return replace(otherwise, model=model, build=build, stamp=stamp)
        except fetches.StillFetching as delay:
            otherwise = replace(otherwise, awaited=delay.fetch)
        except files.MissingCopy:
            continue
        except BrokenBuild as error:
            damage.report(build, str(error))
            otherwise = replace(otherwise, retry_at=time.monotonic() + fetches.RETRY_AFTER_SECONDS)
    return otherwise


def _open(build: Build, *, may_fetch: bool) -> tuple[Any, tuple[object, ...]]:
    """The models, with a stamp from before they were verified, so that no later change is missed."""
    try:
        stamp, model = files.stamp(build), files.read(build)
    except files.MissingCopy as fault:
        if not may_fetch:
            raise
        if isinstance(fault, files.DamagedCopy):
            incidents.record(Incident.Kind.LOCAL_COPY, build.recommender, f"{fault} The host fetches it again.")
        fetches.fetch(build)
        try:
            stamp, model = files.stamp(build), files.read(build)
        except files.MissingCopy as again:
            raise BrokenBuild(f"The build was fetched, and damaged again at once. {again}") from again
    files.clear_cache()
    if build.error:
        Build.objects.filter(pk=build.pk).update(error="")
    return model, stamp
