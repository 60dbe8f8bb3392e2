"""The two accounts that a visitor to the demo can sign in to."""

import numpy as np
from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts.models import User
from demo.models import Generation
from demo.world import World
from demo.world.behaviour import KINDS
from demo.world.calendar import DAY
from demo.world.people import user_id
from recommender.engine.arrays import Ints

ADMIN = "admin@example.com"
MEMBER = "sam@example.com"


def password_of(email: str, generation: Generation) -> str:
    """Random, yet the same on each run without being stored: it comes from the secret key and the demo's salt."""
    return salted_hmac("demo.signins", f"{generation.salt} {email}", algorithm="sha256").hexdigest()[:20]


def working_password(email: str, generation: Generation) -> str | None:
    """The account's first password, unless that has been changed or the account deleted."""
    user, password = User.objects.filter(email=email).first(), password_of(email, generation)
    return password if user and user.check_password(password) else None


@transaction.atomic
def create_accounts(world: World, generation: Generation) -> None:
    admin = {"ref": "demo-admin", "email": ADMIN, "is_staff": True, "is_superuser": True}
    member = {"ref": user_id(_active_user(world)), "email": MEMBER, "onboarded_at": generation.started_at}
    for values in (admin, member):
        user, _ = User.objects.update_or_create(ref=values["ref"], defaults=values)
        user.set_password(password_of(str(user.email), generation))
        user.save()


def _active_user(world: World) -> int:
    """The row of someone in the middle of a search, whose pages all have something to show."""
    log, people = world.log, world.people

    def count(kind: str, days: float = np.inf) -> Ints:
        chosen = (log.kinds == KINDS.index(kind)) & (log.at > world.now - days * DAY)
        return np.bincount(log.users[chosen], minlength=world.size.users)

    criteria = [  # the most important first
        count("apply") > 0,
        people.personalise & people.states_preferences & (np.diff(people.skills.indptr) >= 8),
        people.preferences.places == np.bincount(people.preferences.places).argmax(),
        count("hire") == 0,
        count("apply", days=14) >= 2,
        (count("view", days=7) >= 8) & (count("view", days=7) <= 40),
        count("save") > count("unsave"),
        count("search") > 0,
    ]
    return int(np.lexsort(criteria[::-1])[-1])
