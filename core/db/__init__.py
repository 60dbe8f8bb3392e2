"""Database helpers that work on both SQLite and PostgreSQL."""
