"""The suggestions on a skill editor's page.

A tap ticks its skill where it is and adds a row beneath, so nothing moves from under a finger. The board travels
in a signed field of the form, so that each tab has its own and it needs no script.
"""

from collections.abc import Collection
from dataclasses import astuple, dataclass, field
from typing import NamedTuple, Self

from django.core import signing

from recommender.serving.skills import SkillService
from skills import vocabulary

FIRST_ROW = 10
NEXT_ROW = 4
MAX_ROWS = 20  # A longer board only ticks what is tapped, until the person asks for others.
MAX_SKIPPED = 200
_SALT = "skill board"


class Offer(NamedTuple):
    name: str
    reason: str


class Row(NamedTuple):
    cause: str  # the skill whose tap brought it
    offers: list[Offer]


class Cell(NamedTuple):
    row: int
    column: int
    offer: Offer


@dataclass
class SuggestionBoard:
    rows: list[Row] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    title: str = ""

    @classmethod
    def unpack(cls, packed: str) -> Self:
        """The board that a form carried, or an empty one."""
        try:
            rows, skipped, title = signing.loads(packed, salt=_SALT)
        except signing.BadSignature:
            return cls()
        return cls([Row(cause, [Offer(*offer) for offer in offers]) for cause, offers in rows], skipped, title)

    def pack(self) -> str:
        return signing.dumps(astuple(self), salt=_SALT, compress=True)

    def cell_of(self, name: str) -> Cell | None:
        cells = (Cell(r, c, offer) for r, row in enumerate(self.rows) for c, offer in enumerate(row.offers))
        return next((cell for cell in cells if cell.offer.name == name), None)

    def refill(self, picked: Collection[int], *, first: str = "") -> None:
        """Replaces all that is shown. `first` is a skill just added by other means, and leads the row."""
        offers = self._offers(picked, self.skipped, FIRST_ROW)
        if not offers and self.skipped:
            self.skipped = []
            offers = self._offers(picked, [], FIRST_ROW)
        self.rows = [Row("", [Offer(first, ""), *offers] if first else offers)]

    def skip_rest(self, picked: Collection[int]) -> None:
        """Notes that the person wants none of the rest."""
        self.skipped = self._with_unpicked(self.rows, picked)

    def add_row_for(self, name: str, picked: Collection[int]) -> bool:
        """Adds the row that a tap on `name` leads to, and says whether there is one."""
        cell = self.cell_of(name)
        if cell is None or len(self.rows) >= MAX_ROWS or any(row.cause == name for row in self.rows):
            return False
        # They have read past the rows above the tap. The rest they may yet pick.
        skipped = self._with_unpicked(self.rows[: cell.row], picked)
        shown = {offer.name for row in self.rows for offer in row.offers}
        offers = self._offers(picked, skipped, len(shown) + NEXT_ROW)
        offers = [offer for offer in offers if offer.name not in shown]
        if offers:
            self.rows.append(Row(name, offers[:NEXT_ROW]))
        return bool(offers)

    def _with_unpicked(self, rows: list[Row], picked: Collection[int]) -> list[int]:
        vocab = vocabulary.current()
        shown = [entry.id for row in rows for offer in row.offers if (entry := vocab.find(offer.name))]
        return [pk for pk in dict.fromkeys([*self.skipped, *shown]) if pk not in picked][-MAX_SKIPPED:]

    def _offers(self, picked: Collection[int], skipped: list[int], limit: int) -> list[Offer]:
        suggestions = SkillService().suggest(list(picked), skipped, self.title, limit)
        return [Offer(name, reason) for name, _, reason in suggestions]
