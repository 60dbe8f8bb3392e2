"""The models: arrays in, arrays out. Nothing in here knows of Django."""
