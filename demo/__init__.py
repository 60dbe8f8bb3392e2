"""A generated world to try Kindred on, and the command that serves it."""
