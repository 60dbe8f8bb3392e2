from skills.admin import user_skills, vocabulary  # noqa: F401 (they register their pages)
