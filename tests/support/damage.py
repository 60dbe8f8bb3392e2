def zero_after_first_page(path):
    """In place, and to the same length, so that a process that has mapped the file reads the zeros."""
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(bytes(max(0, path.stat().st_size - 4096)))
