"""The admin's pages for recommenders."""

from recommender.admin import experiments, history, projects, recommenders, results, synonyms  # noqa: F401 (they register their pages)
