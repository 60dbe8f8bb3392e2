from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "jobs"

    def ready(self) -> None:
        # They connect signal receivers and register the outbox.
        from jobs import applications, extraction  # noqa: F401
