"""What is done about a build that cannot be read."""

import logging

from core import incidents
from core.models import Incident
from recommender.builds import files
from recommender.builds.models import Build, Recommender
from recommender.builds.pending import request_rebuild
from recommender.engine.stored import BrokenBuild

logger = logging.getLogger(__name__)


def report(build: Build, cause: str) -> None:
    """Tells the dashboard, and asks for a rebuild the first time."""
    logger.error("%s cannot be served. %s", build, cause)
    if Build.objects.filter(pk=build.pk, error="").update(error=cause):
        request_rebuild(build.recommender)


def repair_stored_copy(name: str) -> None:
    """Finds damage to the live build in storage before some host needs that copy."""
    build = Recommender.named(name).live
    if build is None or build.error:
        return
    if not build.checksums:
        report(build, files.OTHER_VERSION)
    elif damaged := files.first_damaged_in_storage(build):
        error = f"Its file {damaged} was lost, or no longer matched its checksum."
        try:
            files.read(build)
        except BrokenBuild:
            report(build, error)
            remedy = "A rebuild was asked for."
        else:
            files.publish(build)
            remedy = "A worker's own copy replaced it."
        incidents.record(Incident.Kind.STORED_COPY, name, f"{error} {remedy}")
