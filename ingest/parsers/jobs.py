"""A job's values as feeds and exports write them."""

from core.records.batch import Record
from ingest.parsers.descriptions import readable
from ingest.parsers.pay import read_pay_cells, settle_period
from ingest.paths import name_key
from ingest.publishers import values
from jobs.employment_types import usual_name

_STATUSES = dict.fromkeys(("active", "live", "published"), "open")
_STATUSES |= dict.fromkeys(("inactive", "expired", "filled"), "closed")


def before_parsing(record: Record) -> None:
    if "description" in record:
        record["description"] = readable(record["description"])
    if isinstance(status := record.get("status"), str):
        record["status"] = _STATUSES.get(name_key(status), status)
    if isinstance(url := record.get("url"), str):
        record["url"] = url.replace("&amp;", "&")
    for field, read in (("workplace", values.workplace), ("level", values.level)):
        if record.get(field):
            record[field] = read(record[field]) or record[field]
    read_pay_cells(record)


def after_parsing(record: Record, is_published: bool) -> None:
    if is_published:
        settle_period(record)
    if isinstance(types := record.get("employment_type"), list):
        record["employment_type"] = [usual_name(name) if isinstance(name, str) else name for name in types]
