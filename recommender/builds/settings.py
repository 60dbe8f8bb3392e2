"""A recommender's default model and model settings, as admins have changed them."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from accounts.models import User
from core import revisions
from recommender.builds.kinds import engine_of
from recommender.builds.models import Recommender, SettingsChange
from recommender.builds.pending import request_rebuild
from recommender.engine.config import described, with_overrides


def settings_with(name: str, overrides: Mapping[str, Any]) -> Any:
    """The recommender's settings. A stored override of a setting that no longer exists is passed over."""
    defaults = engine_of(name).defaults
    known = described(defaults)
    return with_overrides(defaults, {key: value for key, value in overrides.items() if key in known})


def needs_own_build(name: str, overrides: Mapping[str, Any], base: Mapping[str, Any]) -> bool:
    """Whether a build that was fitted with the `base` overrides cannot serve these."""
    requested, fitted = (described(settings_with(name, values)) for values in (overrides, base))
    return any(setting.refit and setting.value != fitted[key].value for key, setting in requested.items())


@transaction.atomic
def change_settings(
    name: str, *, overrides: Mapping[str, Any], default_model: str, by: User | None, note: str = ""
) -> None:
    """Replaces all of the overrides. Raises ValueError, naming the cause, for a bad value or model."""
    engine = engine_of(name)
    if default_model and default_model not in engine.models:
        raise ValueError(f"{default_model} is not one of the models: {', '.join(engine.models)}.")
    defaults = described(engine.defaults)
    requested = described(with_overrides(engine.defaults, overrides))
    values = {
        "overrides": {key: setting.value for key, setting in requested.items() if setting != defaults[key]},
        "default_model": "" if default_model == engine.default_model else default_model,
    }
    recommender = Recommender.named(name, lock=True)
    if all(getattr(recommender, column) == value for column, value in values.items()):
        return
    Recommender.objects.filter(name=name).update(**values)
    SettingsChange.objects.create(recommender=name, by=by, note=note, **values)
    revisions.advance(revisions.BUILDS)
    if needs_own_build(name, overrides, recommender.overrides):
        request_rebuild(name)
