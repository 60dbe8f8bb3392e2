"""Circuit projects as a circuit site has them: few described, many untitled, forked or private."""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.random import Generator

from demo.world.circuits import combinational, sequential
from demo.world.circuits.saving import save
from demo.world.circuits.sheet import Sheet
from demo.world.data_files import read
from demo.world.market import Record
from demo.world.people import user_id
from demo.world.sampling import draw
from recommender.engine.arrays import Floats, Ints

ACCESS = {"public": 0.82, "limited": 0.05, "private": 0.13}
FORKS, COPIES = 0.14, 0.03  # of all projects; a copy does not say where it came from
EDITED = 0.35  # of the forks
UNTITLED, VAGUELY_NAMED = 0.2, 0.14
DESCRIBED, TAGGED = 0.2, 0.1  # of those with a descriptive name
EMPTY = 0.04
NAND_ONLY = 0.25  # of the designs that allow it
PROJECTS_PER_AUTHOR = 3
_FAMILIES = {"combinational": combinational, "sequential": sequential}


def project_id(row: int) -> str:
    return f"project-{row + 1}"


def project_records(rng: Generator, count: int, users: int, seed: int) -> Iterator[Record]:
    """Each project comes after the one that it was forked or copied from."""
    if not count:
        return
    access = draw(rng, list(ACCESS.values()), count)
    popularity = rng.lognormal(sigma=1.6, size=count) * np.where(access == 0, 1, 0.05)
    origins = _origins(rng, popularity)
    views = rng.poisson(12 * popularity * np.where(origins == np.arange(count), 1, 0.2))
    stars = rng.binomial(views, 0.02)
    makers = rng.choice(users, min(users, count // PROJECTS_PER_AUTHOR + 1), replace=False)
    authors = makers[draw(rng, rng.lognormal(size=len(makers)), count)]
    for row, origin in enumerate(origins.tolist()):
        is_fork = origin != row and rng.random() < FORKS / (FORKS + COPIES)
        editor = Random(f"{seed} edit {row}") if is_fork and rng.random() < EDITED else None
        yield {
            "id": project_id(row),
            "access": list(ACCESS)[access[row]],
            "author": user_id(int(authors[row])),
            "views": int(views[row]),
            "stars": int(stars[row]),
            **({"forked_from": project_id(origin)} if is_fork else {}),
            **_content(Random(f"{seed} project {origin}"), editor),
        }


def _origins(rng: Generator, popularity: Floats) -> Ints:
    """The row that each project's content comes from: its own, or an earlier one's, most often a popular one's."""
    origins = np.arange(len(popularity))
    derived = rng.random(len(popularity)) < FORKS + COPIES
    derived[0] = False
    totals = np.cumsum(popularity * ~derived)
    origins[derived] = np.searchsorted(totals, rng.uniform(0, totals[derived]))
    return origins


def _content(rng: Random, editor: Random | None) -> Record:
    """A name, description, tags and circuit. An `editor` changes the circuit a little, as someone who forks it does."""
    if rng.random() < EMPTY:
        return {"name": "Untitled"}
    designs = read("designs")["designs"]
    [design] = rng.choices(designs, [design["share"] for design in designs])
    bits = rng.choice(design["bits"])
    sheet = Sheet("Main", rng, nand_only=design["nand"] and rng.random() < NAND_ONLY)
    words = _words(rng, design, bits, nand_only=sheet.nand_only)
    family, name = design["draw"].split(".")
    getattr(_FAMILIES[family], name)(sheet, bits)
    _add_probes(sheet, rng, rng.choice([0, 0, 1, 1, 2, 3]))
    if editor:
        _add_probes(sheet, editor, editor.randint(1, 2))
    return {**words, "circuit": save(sheet, words["name"])}


def _words(rng: Random, design: Record, bits: int, *, nand_only: bool) -> Record:
    care = rng.random()
    if care < UNTITLED:
        return {"name": "Untitled"}
    if care < UNTITLED + VAGUELY_NAMED:
        return {"name": rng.choice(read("designs")["vague_names"]).format(rng.randint(1, 12))}
    sizes = {"bits": bits, "lines": 2**bits}
    name = rng.choice(design["names"]).format(**sizes) + (" using NAND gates" if nand_only else "")
    words: Record = {"name": rng.choice([name, name, name, name.lower(), name.upper()])}
    if rng.random() < DESCRIBED:
        summary = rng.choice(design["descriptions"]).format(**sizes)
        words["description"] = f"<p>{summary} {rng.choice(read('designs')['remarks'])}</p>"
    if rng.random() < TAGGED:
        words["tags"] = design["tags"][: rng.randint(1, len(design["tags"]))]
    return words


def _add_probes(sheet: Sheet, rng: Random, count: int) -> None:
    """Shows some inner signals, as people do while they look for a fault."""
    signals = [pin for part in sheet.parts for pin in part.outputs]
    for signal in rng.sample(signals, min(count, len(signals))):
        sheet.add(rng.choice(["Flag", "Output"]), signal, bits=signal.bits)
