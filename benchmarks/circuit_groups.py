"""Do circuits find their own kind once names, descriptions and labels are gone?

    python -m benchmarks.circuit_groups FOLDER

FOLDER holds the saved circuits that docs/projects.md credits. The groups are model-labelled, from
the files' names. Circuits in no group stay in the pool, and copies count once.
"""

import sys
from pathlib import Path
from statistics import fmean

from projects.circuit_features import circuit_features
from projects.circuits import read_circuit
from recommender.engine.projects.build import ProjectBuild, ProjectIndex, ProjectSettings
from recommender.engine.projects.data import Document, ProjectData, Query

PLACES = 3
GROUPS = {  # a file is in the first group that has a word of its name
    "counters": ("counter",),
    "adders": ("adder", "subcircuit"),
    "flip-flops": ("flipflop",),
    "encoders and decoders": ("coder", "segment"),
    "sequence detectors": ("detector",),
    "ALUs": ("alu",),
    "parity": ("parity",),
}


def group_of(path: Path) -> str | None:
    return next((group for group, words in GROUPS.items() if any(word in path.stem for word in words)), None)


def main(folder: Path) -> None:
    features_by_path = {path: circuit_features(read_circuit(path.read_bytes())) for path in sorted(folder.glob("*.cv"))}
    paths = list({features["fingerprint"]: path for path, features in features_by_path.items()}.values())
    groups = list(map(group_of, paths))
    documents = [
        Document(row, parts=features["parts"], wiring=features["wiring"], functions=features["functions"])
        for row, features in enumerate(map(features_by_path.__getitem__, paths))
    ]
    settings = ProjectSettings()
    index = ProjectIndex(ProjectBuild.fit(ProjectData(documents), settings))

    def figures(row: int) -> tuple[float, float, float]:
        results = index.similar("content", Query(documents[row], PLACES), settings)
        kin = groups.count(groups[row]) - 1
        found = sum(groups[result.id] == groups[row] for result in results)
        return found / PLACES, kin / (len(paths) - 1), min(kin / PLACES, 1)

    print(f"{'group':24}circuits  precision@{PLACES}  chance  best possible")
    for name, wanted in [*((group, {group}) for group in GROUPS), ("all", set(GROUPS))]:
        rows = [row for row, group in enumerate(groups) if group in wanted]
        precision, chance, best = map(fmean, zip(*map(figures, rows), strict=True))
        print(f"{name:24}{len(rows):8}{precision:13.2f}{chance:8.2f}{best:15.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
