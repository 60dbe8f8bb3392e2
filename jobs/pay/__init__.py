"""Pay: its currencies and periods, pay written as text, and when two jobs' pay compares."""
