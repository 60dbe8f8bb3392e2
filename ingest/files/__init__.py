"""Files as people save them, read as rows of named cells."""
