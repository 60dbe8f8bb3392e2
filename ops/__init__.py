"""Running an instance: its processes, backups, keys and probes."""
