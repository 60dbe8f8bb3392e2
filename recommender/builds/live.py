"""The build that a web worker serves from. It follows the database's pointer with no restart."""

import logging
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from accounts.records import revisions
from accounts.records.held import Held
from recommender.builds import files
from recommender.builds.models import Build, Recommender
from recommender.builds.owed import owe_rebuild
from recommender.builds.pointer import builds_before_live
from recommender.builds.settings import settings_with
from recommender.engine.stored import BrokenBuild

logger = logging.getLogger(__name__)

# Reading a mapped file that was cut short kills the process, so the sizes are looked at this often.
CHECK_EVERY_SECONDS = 0.25
RETRY_AFTER_SECONDS = 30


@dataclass
class Live:
    model: Any  # the recommender's `SkillBuild`, `JobBuild` or `ProjectBuild`; None while there is none
    build: Build | None
    settings: Any
    overrides: Mapping[str, Any]
    default_model: str
    retry_at: float | None = None  # set while it stands in for a build that could not be read
    checked_at: float = 0.0

    @property
    def build_id(self) -> int | None:
        return self.build.pk if self.build else None

    @property
    def revision(self) -> int:
        """The build holds every record of its kind up to this revision."""
        return self.build.revision if self.build else 0

    def is_sound(self) -> bool:
        now = time.monotonic()
        if self.retry_at is not None and now > self.retry_at:
            return False
        if self.build and now > self.checked_at + CHECK_EVERY_SECONDS:
            if files.first_damaged(self.build):
                return False
            self.checked_at = now
        return True


_held: dict[tuple[str, str], Held[Live]] = defaultdict(Held)


def live(name: str, revs: Mapping[str, int] | None = None) -> Live:
    """What serves now. Give `revisions.current()` if you have just read it, to save a query."""

    def load(previous: Live | None) -> Live:
        recommender = Recommender.objects.select_related("live").filter(name=name).first() or Recommender(name=name)
        builds = [recommender.live, *builds_before_live(recommender)] if recommender.live else []
        overrides = recommender.overrides
        unbuilt = Live(None, None, settings_with(name, overrides), overrides, recommender.serving_model)
        if not builds:
            owe_rebuild(name)
        return _first_readable(builds, unbuilt, previous)

    return _sound(_held[name, ""], (revs or revisions.current())[revisions.BUILDS], load)


def arm_live(
    name: str, revs: Mapping[str, int], *, arm: int, build_id: int | None, overrides: Mapping[str, Any]
) -> Live:
    """What serves an experiment's arm: its settings, on its own build if it has one that can be read."""
    main = live(name, revs)

    def load(previous: Live | None) -> Live:
        merged = {**main.overrides, **overrides}
        shared = replace(main, settings=settings_with(name, merged), overrides=merged)
        return _first_readable(
            list(Build.objects.filter(pk=build_id or 0, status=Build.Status.READY)), shared, previous
        )

    return _sound(_held[name, str(arm)], (revs[revisions.BUILDS], main.build_id, build_id), load)


def _sound(held: Held[Live], key: object, load: Any) -> Live:
    if not held.get(key, load).is_sound():
        held.forget()
    return held.get(key, load)


def _first_readable(builds: list[Build], otherwise: Live, previous: Live | None) -> Live:
    for build in builds:
        try:
            same = previous is not None and previous.build_id == build.pk
            return replace(otherwise, model=previous.model if previous and same else _open(build), build=build)
        except BrokenBuild as error:
            _report(build, str(error))
            otherwise = replace(otherwise, retry_at=time.monotonic() + RETRY_AFTER_SECONDS)
    return otherwise


def _open(build: Build) -> Any:
    model = files.read(build)
    files.clear_cache()
    if build.error:
        Build.objects.filter(pk=build.pk).update(error="")
    return model


def _report(build: Build, cause: str) -> None:
    logger.error("%s cannot be served. %s", build, cause)
    if Build.objects.filter(pk=build.pk, error="").update(error=cause):
        owe_rebuild(build.recommender)
