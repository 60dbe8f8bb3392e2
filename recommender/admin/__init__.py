"""The admin's pages for recommenders."""

from recommender.admin import experiments, history, recommenders, results, synonyms  # noqa: F401 (they register their pages)
