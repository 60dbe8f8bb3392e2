"""Named sources of jobs: fetching them on a schedule, and the record of each run."""
