"""Stars and views that people give on the site."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.locks import lock_user
from accounts.models import User
from projects.models import Project, Star, Visit


@transaction.atomic
def set_star(*, user: User, project: Project, starred: bool) -> None:
    """Gives or takes back the user's star. Doing either twice changes nothing."""
    lock_user(user)
    row = Project.objects.filter(pk=project.pk)
    stars = row.select_for_update().values_list("stars", flat=True).first()
    if stars is None:  # it has just been deleted
        return
    if starred:
        change = int(Star.objects.get_or_create(user=user, project=project)[1])
    else:
        change = -Star.objects.filter(user=user, project=project).delete()[0]
    # A feed may have replaced the count with one that lacks this star.
    project.stars = max(stars + change, 0)
    row.update(stars=project.stars)


def count_view(*, project: Project, visitor: str) -> bool:
    """Counts the visitor's first view of the day, and says whether this was it."""
    today = timezone.localdate()
    visit = f"{today} {project.pk} {visitor}"
    key = salted_hmac("project visit", visit, algorithm="sha256").hexdigest()
    if Visit.objects.filter(pk=key).exists():  # a repeat takes no write lock
        return False
    with transaction.atomic():
        _, is_first = Visit.objects.get_or_create(key=key, day=today)
        Project.objects.filter(pk=project.pk).update(views=F("views") + int(is_first))
        Visit.objects.filter(day__lt=today).delete()
    return is_first
