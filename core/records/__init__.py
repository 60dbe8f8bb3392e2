"""How every kind of record is checked and stored, whichever way it comes in."""
