"""The admin's pages for recommenders."""
