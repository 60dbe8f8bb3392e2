from django.apps import AppConfig


class SkillsConfig(AppConfig):
    name = "skills"

    def ready(self) -> None:
        from skills import profiles  # noqa: F401 (it receives `user_erasing`)
