"""The ways in which people write dates, numbers and lists in a cell."""
