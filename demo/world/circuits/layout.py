"""Gives a sheet's parts positions and its wires right-angled routes, with signals flowing from left to right."""

from collections import defaultdict
from itertools import accumulate, count

from demo.world.circuits.sheet import Part, Pin, Sheet

GRID = 10
TOP = 40

Point = tuple[int, int]


class Layout:
    """A layered layout with channel routing: parts stand in columns, and each net has a track after its source's.

    A feedback wire, which runs to an earlier column, goes round underneath everything.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._rng = sheet.rng  # varies the spacing, since no two people draw a design alike
        self._columns = _columns(sheet.parts)
        self._occupied: dict[int, set[int]] = defaultdict(set)  # by column: the heights that parts and wires fill
        self._heights: dict[Part, int] = {}
        self._nets: dict[Pin, list[Pin]] = defaultdict(list)
        for part in sheet.parts:
            self._heights[part] = self._place(part)
            for pin in part.inputs:
                if pin.source:
                    self._nets[pin.source].append(pin)
        self._tracks: dict[Pin, int] = {}  # how far into its gap each net, and each feedback wire, stands
        self._centres = self._space_columns(sheet)

    def origin(self, part: Part) -> Point:
        return self._centres[self._columns[part]], self._heights[part]

    def wires(self) -> list[tuple[Pin, list[Point], Pin]]:
        """Each wire's source, corners and target. The wires of one net share corners, where they branch."""
        floor = count(max(max(heights) for heights in self._occupied.values()) + 2 * GRID, GRID)
        wires = []
        for source, targets in self._nets.items():
            x, start = self._track(source, self._columns[source.part]), self._height(source)
            turns = {pin: next(floor) if self._is_feedback(pin) else self._height(pin) for pin in targets}
            stops = sorted({start, *turns.values()})
            for pin, turn in turns.items():
                between = [(x, y) for y in stops if min(start, turn) <= y <= max(start, turn)]
                corners = between if start <= turn else between[::-1]
                if self._is_feedback(pin):
                    back = self._track(pin, self._columns[pin.part] - 1)
                    corners += [(back, turn), (back, self._height(pin))]
                wires.append((source, corners, pin))
        return wires

    def _is_feedback(self, pin: Pin) -> bool:
        return pin.source is not None and self._columns[pin.source.part] >= self._columns[pin.part]

    def _height(self, pin: Pin) -> int:
        return self._heights[pin.part] + pin.y

    def _track(self, pin: Pin, column: int) -> int:
        return self._gaps[column] + self._tracks[pin]

    def _place(self, part: Part) -> int:
        """The height nearest to its sources at which neither the part nor the wires to it run into another."""
        column = self._columns[part]
        offsets = [0, GRID * self._rng.randint(0, 2), *(pin.y for pin in part.pins)]
        needs = [(column, y) for y in range(min(offsets) - GRID, max(offsets) + 2 * GRID + 1, GRID)]
        level = []
        for pin in part.inputs:
            if pin.source and not self._is_feedback(pin) and pin.source.part in self._heights:
                needs += [(crossed, pin.y) for crossed in range(self._columns[pin.source.part] + 1, column)]
                level.append(self._height(pin.source) - pin.y)
        wanted = sum(level) // len(level) // GRID * GRID if level else TOP
        nearby = (wanted + sign * distance for distance in count(0, GRID) for sign in (1, -1))
        height = next(h for h in nearby if h >= TOP and not any(h + y in self._occupied[at] for at, y in needs))
        for at, y in needs:
            self._occupied[at].add(height + y)
        return height

    def _space_columns(self, sheet: Sheet) -> list[int]:
        """Hands out the tracks, and gives the x of each column's parts."""
        used = [0] * (max(self._columns.values()) + 1)
        for source, targets in self._nets.items():
            feedback = [(pin, self._columns[pin.part] - 1) for pin in targets if self._is_feedback(pin)]
            for pin, gap in [(source, self._columns[source.part]), *feedback]:
                used[gap] += GRID
                self._tracks[pin] = used[gap]
        half_widths = [2 * GRID] * len(used)
        for part in sheet.parts:
            half_widths[self._columns[part]] = max(half_widths[self._columns[part]], *(pin.x for pin in part.pins))
        widths = map(sum, zip(half_widths, used, strict=True))
        steps = (width + GRID * self._rng.randint(5, 9) for width in widths)
        centres = list(accumulate(steps, initial=10 * GRID))
        self._gaps = [centre + right for centre, right in zip(centres, half_widths, strict=False)]
        return centres


def _columns(parts: list[Part]) -> dict[Part, int]:
    """Longest-path layering: a part stands just after the parts that feed it, and outputs stand last."""
    columns: dict[Part, int] = {}
    for part in parts:
        feeders = [columns.get(pin.source.part, 0) for pin in part.inputs if pin.source]
        columns[part] = max(feeders, default=-1) + 1
    last = max(columns.values())
    return {part: last if part.kind == "Output" else column for part, column in columns.items()}
