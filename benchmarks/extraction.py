"""How well extraction agrees with employers' own tags, and how fast it is.

    python -m benchmarks.extraction JOBS.csv.gz

The file has `title`, `description` and `skills` columns, and its tags are the vocabulary. Word usage is learnt from
every other posting, and the rest are read. Tags are a floor for precision: employers leave true skills untagged.
"""

import csv
import gzip
import sys
import time

from skills.extraction.extractor import Extractor
from skills.extraction.postings import posting_text
from skills.extraction.usage import UsageCounts
from text.normalise import fold


def main(path: str) -> None:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        jobs = list(csv.DictReader(file))
    names = [[name for name in job["skills"].split("|") if name] for job in jobs]
    spellings = {fold(name): name for of_job in reversed(names) for name in of_job}
    ids = {key: skill for skill, key in enumerate(spellings)}
    terms = [(name, ids[key]) for key, name in spellings.items()]
    postings = [
        (posting_text(job["title"], job["description"]), {ids[fold(name)] for name in of_job})
        for job, of_job in zip(jobs, names, strict=True)
    ]
    learnt = UsageCounts(Extractor(terms), postings[::2]).ambiguities(curated=(), profile_shares={})
    unseen = postings[1::2]
    print(f"{len(terms):,} skills, {len(unseen):,} postings read")
    for label, ambiguities in (("built-in rules", {}), ("with learnt usage", learnt)):
        extractor = Extractor(terms, ambiguities)
        started = time.process_time()
        read = [(extractor.count(text).keys(), tags) for text, tags in unseen]
        each = (time.process_time() - started) / len(unseen)
        found, tagged = sum(len(skills) for skills, _ in read), sum(len(skills & tags) for skills, tags in read)
        print(f"{label}: {found:,} found, {tagged:,} of them tagged ({tagged / found:.0%}), {each * 1e3:.2f} ms each")


if __name__ == "__main__":
    main(sys.argv[1])
