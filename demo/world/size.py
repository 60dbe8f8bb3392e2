"""How much of a world to generate."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Size:
    """The defaults are the demo's."""

    users: int = 3_000
    open_jobs: int = 2_000  # closed and expired jobs come on top
    events: int = 50_000
    skills: int = 0  # the starter vocabulary is always whole; invented names bring it up to this many
    projects: int = 2_000

    def __post_init__(self) -> None:
        if min(astuple(self)) < 0:
            raise ValueError("A size cannot be negative.")
        if not (self.users and self.open_jobs):
            raise ValueError("A world needs at least one user and one open job.")

    def scaled(self, factor: float) -> "Size":
        """This size with every count multiplied by `factor`, and none below 1."""
        return Size(*(max(1, round(count * factor)) for count in astuple(self)))


LARGE = Size(users=1_000_000, open_jobs=100_000, events=10_000_000, skills=20_000, projects=180_000)
