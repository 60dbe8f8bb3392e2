from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import account_mail  # noqa: F401  (registers its outbox)
