"""From the database to a checked build, and offline evaluation."""
