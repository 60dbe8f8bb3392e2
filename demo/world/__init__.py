"""A seeded, believable world of people, jobs, behaviour and circuit projects. No Django in here."""

from demo.world.world import LARGE, Size, World

__all__ = ["LARGE", "Size", "World"]
