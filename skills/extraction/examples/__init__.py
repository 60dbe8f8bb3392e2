"""The classifiers' examples, one on each line. They were made up for the purpose."""

from pathlib import Path


def examples(name: str) -> list[str]:
    return (Path(__file__).parent / f"{name}.txt").read_text("utf-8").splitlines()
