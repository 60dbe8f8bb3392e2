"""Kindred's speed beside what a team would use instead, on generated data. See docs/performance.md."""
