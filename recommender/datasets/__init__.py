"""The database's rows as the arrays that the engine takes."""
