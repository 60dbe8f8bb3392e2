"""Different jobs to which a publisher's feed gives one id. The later would otherwise overwrite the earlier."""

from core.records.batch import Record
from core.records.fields import Invalid, quoted


class SharedIds:
    """An id is often unique only for one employer, and items with no id of their own may all link to one page."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, int]] = {}  # hashes, to keep it small

    def check(self, record: Record) -> None:
        """Makes the id an error, unless the record is its first or seems a new version of that one."""
        ref = record.get("id")
        if not ref or not isinstance(ref, str | int):
            return
        title, company, location, url = (str(record.get(name)) for name in ("title", "company", "location", "url"))
        marks = hash((title, company, location)), hash((company, title if ref == url else url))
        first = self._seen.setdefault(hash(str(ref)), marks)
        if first[0] != marks[0] and first[1] != marks[1]:
            advice = "Name a column that tells them apart, with --map id=COLUMN"
            record["id"] = Invalid(f"{quoted(ref)} is that of another job in this feed. {advice}")
