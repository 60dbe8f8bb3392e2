"""From a build and fresh rows to an eligible, explained list."""
