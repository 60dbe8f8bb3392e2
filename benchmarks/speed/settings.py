"""Kindred's own settings, with the baselines' views added to its addresses."""

from config.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.speed.floor"
