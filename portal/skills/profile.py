"""The skills and preferences of whoever is asking: a user's are stored, and a visitor's wait in their session."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from core.records import fields
from core.records.batch import InvalidRecords, Record, RecordValidator
from portal.visitors import user_of
from recommender.serving.users import Requester
from skills import profiles, vocabulary
from skills.models import UserSkill
from skills.preferences import StatedPreferences, with_period
from text.normalise import fold

VIEWS_KEPT = 20


class UserProfile:
    def __init__(self, user: User) -> None:
        self.user = user
        self._skills: dict[int, str] | None = None  # once they have been read

    def skills(self) -> dict[str, int | None]:
        """Ids by name, oldest first."""
        if self._skills is None:
            self._skills = profiles.skills_of(self.user.pk)
        return {name: pk for pk, name in self._skills.items()}

    def add(self, names: Sequence[str], source: UserSkill.Source) -> None:
        profiles.add_skills(self.user, names, source)
        self._skills = None

    def remove(self, name: str) -> None:
        if pk := self.skills().get(name):
            profiles.remove_user_skills(self.user.user_skills.filter(skill=pk))
            self._skills = None

    def preferences(self) -> StatedPreferences:
        return StatedPreferences.of(self.user)

    def prefer(self, values: Record) -> None:
        """Sets those preferences, and leaves the rest. Raises `InvalidRecords`."""
        profiles.save_preferences(self.user, values)

    def start(self, at: datetime | None = None) -> None:
        """Starts the clock on onboarding, once."""
        if not (self.user.onboarding_started_at or self.user.onboarded_at):
            self.user.onboarding_started_at = at or timezone.now()
            self.user.save(update_fields=["onboarding_started_at"])

    def requester(self) -> Requester:
        return Requester.of(self.user, filter(None, self.skills().values()))


class VisitorProfile:
    """Nothing of it reaches the vocabulary or the models unless the visitor signs up."""

    user = None

    def __init__(self, session: SessionBase) -> None:
        self.session = session

    def skills(self) -> dict[str, int | None]:
        """Ids by name, oldest first. A skill in the visitor's own words has none."""
        vocab = vocabulary.current()
        found = {name: vocab.find(name) for name in self.session.get("skills", {})}
        return {(entry.name if entry else name): entry and entry.id for name, entry in found.items()}

    def add(self, names: Sequence[str], source: UserSkill.Source) -> None:
        stored = self.session.get("skills", {})
        known = set(map(fold, stored))
        rule = profiles.PROFILES.fields["skills"].rule
        sources = stored | {name: source.value for name in rule(names) if fold(name) not in known}
        rule(list(sources))
        self.session["skills"] = sources
        self.session.setdefault("started", timezone.now().isoformat())

    def remove(self, name: str) -> None:
        vocab = vocabulary.current()
        self.session["skills"] = {
            stored: source
            for stored, source in self.session.get("skills", {}).items()
            if name not in (stored, (entry := vocab.find(stored)) and entry.name)
        }

    def preferences(self) -> StatedPreferences:
        return StatedPreferences.from_record(self.session.get("preferences", {}))

    def prefer(self, values: Record) -> None:
        validator = RecordValidator(replace(profiles.TYPED_PROFILES, always=()))
        checked = validator.validate([(0, values)])
        if validator.errors:
            raise InvalidRecords(validator.errors)
        self.session["preferences"] = with_period(self.session.get("preferences", {}) | checked[0])

    def saw(self, job_id: int) -> None:
        # Only once they have picked a skill: just reading the site starts no session.
        if "skills" in self.session:
            earlier = [pk for pk in self.session.get("viewed", []) if pk != job_id]
            self.session["viewed"] = [*earlier, job_id][-VIEWS_KEPT:]

    def requester(self) -> Requester:
        skills = {pk: name for name, pk in self.skills().items() if pk}
        return Requester(preferences=self.preferences(), given_skills=skills, viewed=self.session.get("viewed", ()))


Profile = UserProfile | VisitorProfile


def profile_of(request: HttpRequest) -> Profile:
    user = user_of(request)
    return UserProfile(user) if user else VisitorProfile(request.session)


def adopt_visitor(session: SessionBase, user: User) -> None:
    """Moves what a visitor picked to the account that they have just entered, as far as it has room.

    A preference that the account has already is kept.
    """
    profile = UserProfile(user)
    session.pop("viewed", None)
    if started := session.pop("started", None):
        profile.start(fields.moment(started))
    stored = profile.preferences().as_record()
    chosen = session.pop("preferences", {})
    if stored["salary_min"]:
        chosen.pop("salary_period", None)
    if unset := {name: value for name, value in chosen.items() if value and not stored[name]}:
        profile.prefer(unset)
    picked = list(session.pop("skills", {}).items())[: profiles.MAX_SKILLS - len(profile.skills())]
    for source, run in groupby(picked, key=itemgetter(1)):
        profile.add([name for name, _ in run], UserSkill.Source(source))
