"""Parsers of dates, numbers and lists, as people write them in a cell."""
