from importlib import import_module

from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "jobs"

    def ready(self) -> None:
        import_module("jobs.reading")  # connects its answer to a merge of skills
        import_module("jobs.applications")  # registers its outbox
