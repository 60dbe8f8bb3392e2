"""A build's files: kept in Django's storage, and copied to each host to be mapped into memory."""

import contextlib
import fcntl
import hashlib
import shutil
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from recommender.builds.kinds import engine_of
from recommender.builds.models import Build
from recommender.engine import stored
from recommender.engine.stored import BrokenBuild

OTHER_VERSION = "The build was made by another version of Kindred."
_BLOCK_BYTES = 2**20


class MissingCopy(BrokenBuild):
    """This host lacks a file of the build."""


class DamagedCopy(MissingCopy):
    """This host has the file, but not as it was written."""


def local_folder(build: Build) -> Path:
    return settings.KINDRED_HOME / "cache" / build.folder.hex


def _stored_name(build: Build, name: str = "") -> str:
    return f"builds/{build.recommender}/{build.folder.hex}/{name}".rstrip("/")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write(build: Build, model: Any) -> None:
    """Saves the model on this host, and notes its files on the build."""
    folder = local_folder(build)
    folder.mkdir(parents=True)
    stored.save(model, folder)
    paths = sorted(folder.iterdir())
    build.files = {path.name: path.stat().st_size for path in paths}
    build.checksums = {path.name: _checksum(path) for path in paths}


def publish(build: Build) -> None:
    """Puts this host's copy into storage, in place of any that is there."""
    for name in build.files:
        stored_name = _stored_name(build, name)
        default_storage.delete(stored_name)
        with (local_folder(build) / name).open("rb") as file:
            default_storage.save(stored_name, File(file))


def fingerprint(build: Build) -> tuple[object, ...]:
    """Changes whenever this host's copy does. It is cheap enough to take for each request."""
    folder = local_folder(build)
    try:
        stats = [folder.joinpath(name).stat() for name in build.checksums]
    except OSError:
        return ()
    return tuple((stat.st_ino, stat.st_size, stat.st_ctime_ns) for stat in stats)


def _verify(build: Build, name: str) -> None:
    try:
        checksum = _checksum(local_folder(build) / name)
    except OSError as error:
        raise MissingCopy(f"The build's file {name} cannot be read: {error.strerror}.") from error
    if checksum != build.checksums[name]:
        raise DamagedCopy(f"Its file {name} no longer matched its checksum.")


def read(build: Build) -> Any:
    """The build's models, mapped from this host's copy once that is verified. Raises BrokenBuild."""
    if not build.checksums:
        raise BrokenBuild(OTHER_VERSION)
    for name in build.checksums:
        _verify(build, name)
    try:
        return stored.load(engine_of(build.recommender).build, local_folder(build))
    except TypeError as error:
        raise BrokenBuild(OTHER_VERSION) from error


def fetch(build: Build) -> None:
    """Copies from storage whatever this host lacks, or has damaged. Raises BrokenBuild."""
    folder = local_folder(build)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # one of the host's processes fetches for all
            for name in build.checksums:
                try:
                    _verify(build, name)
                except MissingCopy:
                    _download(build, name)
    except BrokenBuild:
        raise
    except Exception as error:  # Each storage has errors of its own.
        raise BrokenBuild(f"The build cannot be fetched from storage: {error}") from error


def _download(build: Build, name: str) -> None:
    path = local_folder(build) / name
    path.unlink(missing_ok=True)
    # Renamed into place, so that no process ever maps half a file.
    draft = path.with_name(".draft")
    try:
        with default_storage.open(_stored_name(build, name)) as source, draft.open("wb") as target:
            shutil.copyfileobj(source, target, _BLOCK_BYTES)
        if _checksum(draft) != build.checksums[name]:
            raise BrokenBuild(f"The build's file {name} is damaged in storage: it does not match its checksum.")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def first_damaged_in_storage(build: Build) -> str | None:
    """The name of a file that the storage lacks, or does not have as it was written."""
    for name, checksum in build.checksums.items():
        stored_name = _stored_name(build, name)
        if not default_storage.exists(stored_name):
            return str(name)
        modified_at = default_storage.get_modified_time(stored_name)
        if _stored_checksum(stored_name, modified_at) != checksum:
            return str(name)
    return None


@lru_cache(maxsize=32)
def _stored_checksum(stored_name: str, modified_at: datetime) -> str:
    """A file is read again only once it has been modified."""
    with default_storage.open(stored_name) as file:
        return hashlib.file_digest(file.file, "sha256").hexdigest()  # type: ignore[call-overload]


def delete(build: Build) -> None:
    shutil.rmtree(local_folder(build), ignore_errors=True)
    folder = _stored_name(build)
    with contextlib.suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def clear_cache() -> None:
    """Drops this host's copies of discarded builds. A mapped file stays readable."""
    folders = list(settings.KINDRED_HOME.glob("cache/*"))
    builds = Build.objects.filter(status__in=[Build.Status.RUNNING, Build.Status.READY])
    kept = {folder.hex for folder in builds.values_list("folder", flat=True)}
    for folder in folders:
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)
