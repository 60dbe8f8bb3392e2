"""The `ranker` model. Start at model.py: evidence, candidates, features, then an order learned from a replay."""
