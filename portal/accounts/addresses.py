"""django-allauth keeps its own copy of a user's address, through which a password can be reset."""

from typing import Any

from allauth.account.models import EmailAddress
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User


@receiver(post_save, sender=User)
def forget_former_address(instance: User, created: bool, update_fields: frozenset[str] | None, **signal: Any) -> None:
    if not created and (update_fields is None or "email" in update_fields):
        EmailAddress.objects.filter(user=instance).exclude(email=instance.email or "").delete()
