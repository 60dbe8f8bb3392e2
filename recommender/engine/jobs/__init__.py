"""The job models. Start at pipeline.py."""
