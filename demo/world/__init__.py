"""A seeded, believable world of people, jobs, behaviour and circuit projects. No Django in here."""

from demo.world.size import LARGE, Size
from demo.world.world import World

__all__ = ["LARGE", "Size", "World"]
