"""What an admin says of a place, which outweighs the gazetteer and moves its jobs at once."""

from collections.abc import Collection, Iterable

from django.db import transaction

from core import revisions
from jobs.models import Job, Place, PlaceAlias
from jobs.places.locating import home_country, key_of, look_up, relocate


@transaction.atomic
def save_place(place: Place, aliases: Collection[str]) -> None:
    """Places that were made for one of the aliases are merged into this one."""
    revisions.lock(revisions.JOBS)
    place.key = key_of(place.name, place.country)
    place.save()
    names = {key_of(name): name for name in aliases if key_of(name) != key_of(place.name)}
    place.aliases.exclude(key__in=names).delete()
    PlaceAlias.objects.filter(key__in=names).update(place=place)
    rows = [PlaceAlias(place=place, key=key, name=name) for key, name in names.items()]
    PlaceAlias.objects.bulk_create(rows, ignore_conflicts=True)
    merged = [pk for pk, name in Place.objects.values_list("pk", "name") if key_of(name) in names] if names else []
    PlaceAlias.objects.filter(place__in=merged).update(place=place)
    Job.objects.filter(place__in=merged).update(place=place)
    Place.objects.filter(pk__in=merged).delete()
    relocate([place.pk])


@transaction.atomic
def forget_corrections(places: Iterable[Place]) -> None:
    """The gazetteer says again where they are. Their aliases stay."""
    revisions.lock(revisions.JOBS)
    home = home_country()
    for place in places:
        place.is_corrected = place.everywhere = False
        look_up(place, home)
        place.save()
        relocate([place.pk])


@transaction.atomic
def delete_place(place: Place) -> None:
    """While jobs name it, it is made again as the gazetteer has it."""
    revisions.lock(revisions.JOBS)
    place.aliases.all().delete()
    # Under a key that no location has, it still leads to its jobs.
    Place.objects.filter(pk=place.pk).update(key=key_of("", str(place.pk)), vote="")
    relocate([place.pk])
    place.delete()
