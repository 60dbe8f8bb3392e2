"""Draws a sheet as SVG, from the file's own positions and wires. It takes the colour of the text around it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import NamedTuple

from projects.circuits import SUBCIRCUIT, Part, Sheet

MAX_PARTS = 1_500  # past this a drawing shows its top left corner
THUMBNAIL_PARTS = 80
WIRES_PER_PART = 12
MARGIN = 20
MIN_SIZE = (320, 160)  # so that a lone gate is not blown up
LETTER_WIDTH = 7
MAX_LABEL_LENGTH = 48

# Each symbol faces right. `{t}` and `{b}` are its top and bottom, which grow with a gate's inputs.
_AND = "M-10 {t}H0A20 {b} 0 0 1 0 {b}H-10Z"
_OR = "M-12 {t}Q10 {t} 20 0Q10 {b} -12 {b}Q0 0 -12 {t}Z"
_XOR = _OR + "M-19 {t}Q-7 0 -19 {b}Q-7 0 -19 {t}"
_BUBBLE = "M20 0a4 4 0 0 1 8 0a4 4 0 0 1 -8 0"
_TRIANGLE = "M-10 -12L12 0L-10 12Z"
_SYMBOLS = {
    "AndGate": _AND,
    "NandGate": _AND + _BUBBLE,
    "OrGate": _OR,
    "NorGate": _OR + _BUBBLE,
    "XorGate": _XOR,
    "XnorGate": _XOR + _BUBBLE,
    "NotGate": _TRIANGLE + "M12 0a4 4 0 0 1 8 0a4 4 0 0 1 -8 0",
    "Buffer": _TRIANGLE + "M12 0H20",
    "TriState": _TRIANGLE + "M12 0H20",
    "Clock": "M-10 -10H10V10H-10ZM-6 0V4H0V-4H6V0V-4H0V4H-6Z",
    "Power": "M0 -10L8 0H-8ZM0 0V10",
    "Ground": "M0 -10V0M-10 0H10M-6 5H6M-2 10H2",
}
_CAPTIONS = {
    "DflipFlop": "D",
    "TflipFlop": "T",
    "JKflipFlop": "JK",
    "SRflipFlop": "SR",
    "Dlatch": "D",
    "Multiplexer": "M",
    "Adder": "+",
    "ALU": "ALU",
    "Rom": "ROM",
    "RAM": "RAM",
}
_ROTATIONS = {"LEFT": (-1, 0, 0, 1), "DOWN": (0, 1, 1, 0), "UP": (0, -1, 1, 0)}  # as SVG's `matrix` takes them
_IDENTITY = (1, 0, 0, 1)

Point = tuple[int, int]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def corners(self) -> list[Point]:
        return [(self.left, self.top), (self.right, self.bottom)]


class Label(NamedTuple):
    x: int  # its middle
    y: int
    text: str


def thumbnail(sheet: Sheet) -> str:
    """A small drawing without text, for a card. Empty if the sheet has no parts."""
    return schematic(sheet, None, THUMBNAIL_PARTS)


def schematic(sheet: Sheet, sheet_names: Mapping[str, str] | None, max_parts: int = MAX_PARTS) -> str:
    """`sheet_names`, by id, caption the sub-circuits. With None, it has no text at all."""
    working = sheet.working_parts
    if not working:
        return ""
    parts = sorted(working, key=lambda part: part.x + part.y)[:max_parts]
    positions = [(round(node.x), round(node.y)) for node in sheet.nodes]
    for part in working:
        for node in part.nodes:
            positions[node] = _transform(part, sheet.nodes[node].x, sheet.nodes[node].y)
    wires = [(positions[start], positions[end]) for start, end in sheet.wires]
    wires = sorted(wires, key=lambda wire: sum(max(wire)))[: max_parts * WIRES_PER_PART]
    bodies = [_body(part, sheet) for part in parts]
    labels = [] if sheet_names is None else list(_labels(parts, bodies, sheet_names))
    points = [_transform(part, *corner) for part, body in zip(parts, bodies, strict=True) for corner in body.corners]
    points += [(x + side * _half_width(text), y) for x, y, text in labels for side in (-1, 1)]
    if len(parts) == len(working):
        points += [end for wire in wires for end in wire]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{_view_box(Box.around(points))}" aria-hidden="true" '
        'fill="none" stroke="currentColor" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">'
        f'{_wires(wires)}<g class="parts">{"".join(map(_symbol, parts, bodies))}</g>{_texts(labels)}</svg>'
    )


def _transform(part: Part, x: float, y: float) -> Point:
    a, b, c, d = _ROTATIONS.get(part.direction, _IDENTITY)
    return round(part.x + a * x + c * y), round(part.y + b * x + d * y)


def _body(part: Part, sheet: Sheet) -> Box:
    """The part's outline before it is rotated. The file has no sizes, but pins lie on the outline."""
    pins = [(round(sheet.nodes[node].x), round(sheet.nodes[node].y)) for node in part.nodes]
    if part.kind == SUBCIRCUIT:  # placed by its corner, and not by its middle
        box = Box.around([(0, 0), (40, 20), *pins])
        return box._replace(bottom=box.bottom + 20)
    box = Box.around([(-10, -10), (10, 10), *pins])
    if len(pins) == 1:
        return box._replace(left=-max(box.right, -box.left), right=max(box.right, -box.left))
    clear = 10 * any(y == box.top and x in (box.left, box.right) for x, y in pins)
    return box._replace(top=box.top - clear, bottom=max(box.bottom, clear - box.top))


def _symbol(part: Part, body: Box) -> str:
    left, top, right, bottom = body
    if part.kind in _SYMBOLS:
        half = max(bottom - 4, 16)
        path = _SYMBOLS[part.kind].format(t=-half, b=half)
    elif part.kind == "Output":
        path = f"M{left + 10} -10H{right - 10}a10 10 0 0 1 0 20H{left + 10}a10 10 0 0 1 0 -20Z"
    else:
        path = f"M{left} {top}H{right}V{bottom}H{left}Z"
    rotation = " ".join(map(str, _ROTATIONS.get(part.direction, _IDENTITY)))
    return f'<path transform="matrix({rotation} {round(part.x)} {round(part.y)})" d="{path}"/>'


def _wires(wires: list[tuple[Point, Point]]) -> str:
    lines = "".join(f"M{x1} {y1}L{x2} {y2}" for (x1, y1), (x2, y2) in wires)
    ends = Counter(end for wire in wires for end in wire)
    junctions = "".join(f"M{x} {y}h0" for (x, y), count in ends.items() if count > 2)
    return f'<g class="wires"><path d="{lines}"/><path stroke-width="6" d="{junctions}"/></g>'


def _labels(parts: list[Part], bodies: list[Box], sheet_names: Mapping[str, str]) -> Iterator[Label]:
    for part, body in zip(parts, bodies, strict=True):
        left, top, right, bottom = Box.around(_transform(part, *corner) for corner in body.corners)
        x, y = (left + right) // 2, (top + bottom) // 2
        caption = sheet_names.get(part.link, "") if part.kind == SUBCIRCUIT else _CAPTIONS.get(part.kind, "")
        if caption:
            yield Label(x, y, _truncate(caption, max((right - left) // LETTER_WIDTH, 3)))
        if text := _truncate(part.label, MAX_LABEL_LENGTH):
            gap = _half_width(text) + 6
            sides = {"LEFT": (left - gap, y), "RIGHT": (right + gap, y), "DOWN": (x, bottom + 12)}
            yield Label(*sides.get(part.label_direction, (x, top - 12)), text)


def _texts(labels: list[Label]) -> str:
    texts = "".join(f'<text x="{x}" y="{y + 4}">{escape(text)}</text>' for x, y, text in labels)
    return f'<g fill="currentColor" stroke="none" font-size="12" text-anchor="middle">{texts}</g>' if texts else ""


def _truncate(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _half_width(text: str) -> int:
    return len(text) * LETTER_WIDTH // 2


def _view_box(box: Box) -> str:
    width = max(box.right - box.left + 2 * MARGIN, MIN_SIZE[0])
    height = max(box.bottom - box.top + 2 * MARGIN, MIN_SIZE[1])
    return f"{(box.left + box.right - width) // 2} {(box.top + box.bottom - height) // 2} {width} {height}"
