from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from core import leases
from core.commands import KindredCommand, require_migrated
from ingest.importers import enabled_kinds
from ingest.sources import runs
from ingest.sources.models import JobSource, Run
from ingest.sources.sync import sync


class Command(KindredCommand):
    help = "Fetches a source of jobs, or all that have an address, in this process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", metavar="NAME")
        parser.add_argument("--allow-shrink", action="store_true", help="accept a feed that seems to lack too much")

    def handle(self, *args: Any, name: str | None, allow_shrink: bool, **options: Any) -> None:
        require_migrated()
        if "jobs" not in enabled_kinds():
            raise CommandError("Sources need jobs among KINDRED_FEATURES.")
        if allow_shrink and not name:
            raise CommandError("--allow-shrink is for one source: name it.")
        sources = _chosen(name)
        if not sources:
            self.stdout.write("No source has an address. Add one in the admin, under Sources.")
        try:
            unwell = [source.name for source in sources if not self._sync(source, allow_shrink)]
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Run the same command again to finish.", returncode=130) from None
        if unwell:
            raise CommandError(f"Not brought up to date: {', '.join(unwell)}.")

    def _sync(self, source: JobSource, allow_shrink: bool) -> bool:
        try:
            with runs.lease(source):
                source.refresh_from_db()  # the sources before it may have taken long
                if source.is_asked_to_wait:
                    until = timezone.localtime(source.retry_at)
                    self.stderr.write(f"{source}: Its server asked for no request until {until:%Y-%m-%d %H:%M %Z}.")
                    return False
                source.allow_shrink |= allow_shrink
                run = sync(source)
        except leases.Busy:
            self.stderr.write(f"{source}: Another run of it is under way.")
            return False
        except JobSource.DoesNotExist:
            return True
        for error in run.first_errors:
            self.stderr.write(f"{source}: {error}")
        stream = self.stderr if run.status == Run.Status.FAILED else self.stdout
        stream.write(f"{source}: {run.message}")
        if run.status == Run.Status.INCOMPLETE:
            self.stderr.write(f"{source}: If the feed is right, add --allow-shrink.")
        return run.status in (Run.Status.DONE, Run.Status.NOT_MODIFIED)


def _chosen(name: str | None) -> list[JobSource]:
    fetchable = list(JobSource.objects.with_address().order_by("name"))
    if name is None:
        return fetchable
    source = JobSource.objects.named(name)
    if source is None:
        known = ", ".join(map(str, fetchable)) or "none"
        raise CommandError(f"No source has that name. Those with an address are: {known}.")
    if not source.address:
        raise CommandError(f"{source} has no address. Load its files with `ingest jobs FILE --source NAME`.")
    return [source]
