"""A build's files: kept in Django's storage, and copied to each host to be mapped into memory."""

import contextlib
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from recommender.builds.kinds import engine_of
from recommender.builds.models import Build
from recommender.engine import stored
from recommender.engine.stored import BrokenBuild


def _cache() -> Path:
    return Path(settings.KINDRED_HOME) / "cache"


def local_folder(build: Build) -> Path:
    return _cache() / build.folder.hex


def _stored_folder(build: Build) -> str:
    return f"builds/{build.recommender}/{build.folder.hex}"


def write(build: Build, model: Any) -> None:
    """Saves the model on this host, and notes its files on the build."""
    folder = local_folder(build)
    folder.mkdir(parents=True)
    stored.save(model, folder)
    build.files = {path.name: path.stat().st_size for path in sorted(folder.iterdir())}


def publish(build: Build) -> None:
    for name in build.files:
        with (local_folder(build) / name).open("rb") as file:
            default_storage.save(f"{_stored_folder(build)}/{name}", File(file))


def first_damaged(build: Build) -> str | None:
    """The name of a file that this host lacks, or has only a part of."""
    folder = local_folder(build)
    for name, size in build.files.items():
        try:
            if folder.joinpath(name).stat().st_size != size:
                return str(name)
        except OSError:
            return str(name)
    return None


def read(build: Build) -> Any:
    """The build's models, mapped from this host's copy. Raises BrokenBuild."""
    while name := first_damaged(build):
        _fetch(build, name)
    try:
        return stored.load(engine_of(build.recommender).build, local_folder(build))
    except TypeError as error:
        raise BrokenBuild("The build was made by another version of Kindred.") from error


def _fetch(build: Build, name: str) -> None:
    folder = local_folder(build)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            # Renamed into place, so that no process ever maps half a file.
            draft = Path(scratch, name)
            with default_storage.open(f"{_stored_folder(build)}/{name}") as source, draft.open("wb") as target:
                shutil.copyfileobj(source, target, 2**20)
            if draft.stat().st_size != build.files[name]:
                raise BrokenBuild(f"The build's file {name} is damaged: it is not the size that it was.")
            draft.replace(folder / name)
    except BrokenBuild:
        raise
    except Exception as error:  # Each storage has errors of its own.
        raise BrokenBuild(f"The build's file {name} cannot be fetched: {error}") from error


def delete(build: Build) -> None:
    shutil.rmtree(local_folder(build), ignore_errors=True)
    folder = _stored_folder(build)
    with contextlib.suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def clear_cache() -> None:
    """Drops this host's copies of builds that are no longer kept. Whoever has one mapped can go on reading it."""
    folders: Collection[Path] = list(_cache().glob("*"))
    kept = Build.objects.filter(status__in=[Build.Status.RUNNING, Build.Status.READY]).values_list("folder", flat=True)
    wanted = {folder.hex for folder in kept}
    for folder in folders:
        if folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)
