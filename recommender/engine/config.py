"""Tunable numbers: how a model declares them, and how an admin's values are checked and applied.

A recommender's settings are a frozen dataclass with one field per model, each a frozen dataclass of
`setting` fields. A single setting is named `model.field`, such as `views.min_views`.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

Settings = TypeVar("Settings")
Number = TypeVar("Number", int, float)


class Setting(NamedTuple):
    value: float
    meaning: str
    low: float
    high: float
    refit: bool


def setting(default: Number, meaning: str, *, low: float, high: float, refit: bool = True) -> Number:
    """Declares a field. `refit=False` says that only serving reads it, so a change needs no new build."""
    return dataclasses.field(default=default, metadata={"meaning": meaning, "low": low, "high": high, "refit": refit})


def described(settings: Any) -> dict[str, Setting]:
    """Every setting by its `model.field` name, with its present value."""
    return {
        f"{group.name}.{field.name}": Setting(getattr(config, field.name), **field.metadata)
        for group in dataclasses.fields(settings)
        for config in [getattr(settings, group.name)]
        for field in dataclasses.fields(config)
    }


def with_overrides(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    """The settings with those values changed. Raises ValueError, naming the setting, for a bad one."""
    known = described(settings)
    changes: dict[str, dict[str, float]] = {}
    for name, value in overrides.items():
        if name not in known:
            raise ValueError(f"{name} is not a setting.")
        group, field = name.split(".")
        changes.setdefault(group, {})[field] = _checked(name, value, known[name])
    configs = {group: dataclasses.replace(getattr(settings, group), **fields) for group, fields in changes.items()}
    return dataclasses.replace(settings, **configs)  # type: ignore[type-var]


def _checked(name: str, value: Any, rule: Setting) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not rule.low <= value <= rule.high:
        raise ValueError(f"{name} must be a number from {rule.low:g} to {rule.high:g}.")
    if isinstance(rule.value, float):
        return float(value)
    if value != int(value):
        raise ValueError(f"{name} must be a whole number.")
    return int(value)
