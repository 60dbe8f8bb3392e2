"""The admin's pages for recommenders."""

from recommender.admin import experiments, history, recommenders, results

__all__ = ["experiments", "history", "recommenders", "results"]
