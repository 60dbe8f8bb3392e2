"""A job's values as feeds and exports write them."""

import re

from core.records.batch import Record
from ingest.parsers.descriptions import readable
from ingest.parsers.pay import read_pay_cells, settle_period
from ingest.paths import name_key
from ingest.publishers import values
from jobs.employment_types import usual_name

_STATUSES = dict.fromkeys(("active", "live", "publish", "published"), "open")
_STATUSES |= dict.fromkeys(("inactive", "expired", "filled"), "closed")
# The last is the empty date of .NET.
_NO_EXPIRY = re.compile(r"on-?going|rolling|none|never|(open )?until filled|0001-01-01.*", re.IGNORECASE)


def before_parsing(record: Record) -> None:
    if "description" in record:
        record["description"] = readable(record["description"])
    if isinstance(status := record.get("status"), str):
        record["status"] = _STATUSES.get(name_key(status), status)
    if isinstance(expiry := record.get("expires_at"), str) and _NO_EXPIRY.fullmatch(expiry.strip()):
        record["expires_at"] = None
    if isinstance(url := record.get("url"), str):
        record["url"] = url.replace("&amp;", "&")
    for field, read in (("workplace", values.workplace), ("level", values.level)):
        if record.get(field):
            record[field] = read(record[field]) or record[field]
    read_pay_cells(record)


def after_parsing(record: Record, is_published: bool) -> None:
    if is_published:
        settle_period(record)
        if isinstance(skills := record.get("skills"), list) and len(skills) > 1 and isinstance(skills[-1], str):
            skills[-1] = skills[-1].removeprefix("and ")  # "Ruby, Rails, and SQL"
    if isinstance(types := record.get("employment_type"), list):
        record["employment_type"] = [usual_name(name) if isinstance(name, str) else name for name in types]
