"""Normalising, tokenising and hashing text, with the standard library alone."""
