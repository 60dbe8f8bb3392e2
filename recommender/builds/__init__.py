"""Stored builds, the live pointer and model settings."""
