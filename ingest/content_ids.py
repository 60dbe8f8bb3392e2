"""Ids for records that come without any, made from their content.

Stored jobs and events have these ids, so the hash of a given row must never change.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from core.records import fields
from core.records.batch import Record, RecordKind
from jobs.records import JOBS

# A job that is closed or extended is still the same job.
NOT_IDENTIFYING = ("status", "expires_at")
_JOB_FIELDS = (
    *("title", "company", "location", "description", "skills", "category", "employment_type"),
    *("salary_min", "salary_max", "salary_period", "url", "apply_email", "posted_at"),
)
_JOB_RULES = {name: JOBS.fields[name].rule for name in _JOB_FIELDS} | {"employment_type": fields.names(50)}


def _digest(content: list[str]) -> str:
    return hashlib.blake2b("\0".join(content).encode(errors="replace"), digest_size=10).hexdigest()


def _content_hash(record: Record, rules: Mapping[str, fields.Rule]) -> str:
    """The same however the values are spelled, and whichever columns are empty."""
    content = []
    for field, value in sorted(record.items()):
        with suppress(fields.Invalid):
            if field in rules and value and (clean := rules[field](value)):
                content.append(f"{field}={clean}")
    return _digest(content)


def event_hash(record: Record, kind: RecordKind) -> str:
    return _content_hash(record, {name: spec.rule for name, spec in kind.fields.items() if not spec.lenient})


class JobIds:
    """For the rows of one file."""

    def __init__(self) -> None:
        self._first_details: dict[str, str] = {}

    def make(self, record: Record, details: Mapping[str, Any]) -> str:
        """Rows that differ only in their `details` are different jobs. The first has the plain hash."""
        ref = _content_hash(record, _JOB_RULES)
        stated = {name: value for name, value in record.items() if name not in _JOB_FIELDS}
        stated |= {name: value for name in ("salary_min", "salary_max") if _is_text(value := record.get(name))}
        stated |= details
        rest = [f"{name}={value}" for name, value in sorted(stated.items()) if value and name not in NOT_IDENTIFYING]
        detailed = _digest([ref, *rest])
        return ref if self._first_details.setdefault(ref, detailed) == detailed else detailed


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and not value.isdigit()
