"""Reads a circuit as CircuitVerse saves it.

A file holds `scopes`: the simulator's tabs, called sheets here. A scope lists its `allNodes`, each
with the indexes of the nodes that it is wired to, and then its elements under one key per kind.
An element names the nodes that are its pins, and a `SubCircuit` names the scope that it stands for.
"""

import graphlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

MAX_BYTES = 10_000_000
MAX_NESTING = 32  # of JSON; the simulator writes about 10 levels
MAX_SHEETS = 500
MAX_SHEET_DEPTH = 50  # of sub-circuits within sub-circuits
MAX_PARTS = 25_000
MAX_NODES = 100_000
MAX_WIRES = 200_000
MAX_COORDINATE = 10_000_000
MAX_LABEL = 200  # longer labels are cut

SUBCIRCUIT = "SubCircuit"
_ANNOTATIONS = frozenset({"Text", "Rectangle", "Arrow", "ImageAnnotation"})
_OLD_KINDS = {"FlipFlop": "DflipFlop", "Ram": "Rom"}
_OLD_DIRECTIONS = {"right": "LEFT", "left": "RIGHT", "down": "UP", "up": "DOWN"}
_NO_NODE = -1  # what the simulator writes for a node that it has lost
_OUTPUT_NODE = 1


class BadCircuit(ValueError):
    """The message is the cause, and follows the word "circuit"."""


class Node(NamedTuple):
    x: float  # a pin's place is relative to its part, as if that faced right
    y: float
    is_output: bool
    bits: int


class Part(NamedTuple):
    kind: str
    x: float
    y: float
    direction: str
    label: str
    label_direction: str
    pins: dict[str, list[int]]  # nodes by the pin's name; a gate's `inp` has several
    parameters: list[Any]  # as saved: a width, a constant, the contents of a memory
    link: str  # the id of a sub-circuit's sheet, or the name that joins tunnels

    @property
    def nodes(self) -> list[int]:
        return [node for nodes in self.pins.values() for node in nodes]


class Sheet(NamedTuple):
    id: str
    name: str
    parts: list[Part]
    nodes: list[Node]
    wires: list[tuple[int, int]]

    @property
    def working_parts(self) -> list[Part]:
        return [part for part in self.parts if part.kind not in _ANNOTATIONS]


class Circuit(NamedTuple):
    sheets: list[Sheet]  # the one that was open when it was saved comes first
    source: bytes  # the whole file as compact JSON


def read_circuit(saved: Any) -> Circuit:
    """The circuit in a file's text or bytes, or in its parsed JSON. Raises BadCircuit."""
    data = _parsed(saved)
    if not isinstance(data, dict) or "scopes" not in data:
        raise BadCircuit('is not a saved CircuitVerse circuit: it has no "scopes"')
    scopes = _objects(data["scopes"], "scopes")
    _check_limit(len(scopes), MAX_SHEETS, "sheets")
    nodes = [_objects(scope.get("allNodes", []), "allNodes") for scope in scopes]
    _check_limit(sum(map(len, nodes)), MAX_NODES, "nodes")
    _check_limit(sum(1 for scope in scopes for _ in _elements(scope)), MAX_PARTS, "parts")
    sheets = [_sheet(scope) for scope in reversed(scopes)]  # the file lists a sheet after those that it uses
    _check_limit(sum(len(sheet.wires) for sheet in sheets), MAX_WIRES, "wires")
    _check_limit(sum(len(part.nodes) for sheet in sheets for part in sheet.parts), MAX_NODES, "pins")
    _check_subcircuits(sheets)
    focussed = _text(data.get("focussedCircuit"))
    sheets.sort(key=lambda sheet: (not sheet.parts, sheet.id != focussed))
    return Circuit(sheets, orjson.dumps(data))


def _parsed(saved: Any) -> Any:
    try:
        if not isinstance(saved, str | bytes):
            _check_nesting(saved)
            saved = orjson.dumps(saved)
        raw = saved.encode() if isinstance(saved, str) else saved
        _check_limit(len(raw), MAX_BYTES, "bytes")
        data = orjson.loads(raw.decode("utf-8-sig"))
    except (orjson.JSONDecodeError, orjson.JSONEncodeError, UnicodeError) as error:
        raise BadCircuit(f"is not a saved CircuitVerse circuit: its JSON cannot be read ({error})") from error
    _check_nesting(data)
    return data


def _check_nesting(data: Any) -> None:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_NESTING):
        groups = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [inner for group in groups for inner in group if type(inner) is dict or type(inner) is list]
    if level:
        raise BadCircuit(f"is nested more than {MAX_NESTING} levels deep")


def _check_subcircuits(sheets: list[Sheet]) -> None:
    uses: dict[str, set[str]] = {}
    for sheet in sheets:
        uses.setdefault(sheet.id, set()).update(part.link for part in sheet.parts if part.kind == SUBCIRCUIT)
    depths: dict[str, int] = {}
    try:
        for one in graphlib.TopologicalSorter(uses).static_order():
            depths[one] = max((depths[used] + 1 for used in uses.get(one, ())), default=0)
    except graphlib.CycleError as error:
        raise BadCircuit("has a sub-circuit that contains itself") from error
    _check_limit(max(depths.values(), default=0), MAX_SHEET_DEPTH, "levels of nested sub-circuits")


def _sheet(scope: dict[str, Any]) -> Sheet:
    saved = scope.get("allNodes", [])
    nodes = [Node(*_position(node), node.get("type") == _OUTPUT_NODE, _bits(node.get("bitWidth"))) for node in saved]
    wires = {
        (start, end) if start < end else (end, start)
        for start, node in enumerate(saved)
        for end in _indexes(node.get("connections", []), len(nodes))
        if end != start
    }
    parts = [_part(kind, element, len(nodes)) for kind, element in _elements(scope)]
    return Sheet(_text(scope.get("id")), _text(scope.get("name")), parts, nodes, sorted(wires))


def _elements(scope: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Elements are known by their shape, not by a list of kinds, so that a new kind is counted too."""
    for key, value in scope.items():
        if key == "allNodes" or not isinstance(value, list):
            continue
        if any(isinstance(item, dict) and ("objectType" in item or "x" in item) for item in value):
            kind = _text(key)
            yield from ((_OLD_KINDS.get(kind, kind), element) for element in _objects(value, kind))


def _part(kind: str, element: dict[str, Any], node_count: int) -> Part:
    custom = _mapping(element, "customData")
    parameters = custom.get("constructorParamaters")  # the simulator's own spelling
    if kind == SUBCIRCUIT:
        pins = {name: element.get(name, []) for name in ("inputNodes", "outputNodes")}
        link = element.get("id")
    else:
        pins, link = _mapping(custom, "nodes"), _mapping(custom, "values").get("identifier")
    return Part(
        kind,
        *_position(element),
        direction=_direction(element.get("direction")),
        label=_text(element.get("label")),
        label_direction=_direction(element.get("labelDirection")),
        pins={_text(name): _indexes(nodes, node_count) for name, nodes in pins.items()},
        parameters=parameters if isinstance(parameters, list) else [],
        link=_text(link),
    )


def _check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise BadCircuit(f"is too large: it has {count:,} {things}, and the limit is {limit:,}")


def _objects(value: Any, name: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise BadCircuit(f'is malformed: "{name}" must be a list of objects')
    return value


def _mapping(parent: dict[str, Any], name: str) -> dict[str, Any]:
    value = parent.get(name) or {}
    if not isinstance(value, dict):
        raise BadCircuit(f'is malformed: "{name}" must be an object')
    return value


def _indexes(value: Any, node_count: int) -> list[int]:
    saved = value if isinstance(value, list) else [value]
    indexes = [index for index in saved if index not in (None, _NO_NODE)]
    for index in indexes:
        if type(index) is not int or not 0 <= index < node_count:
            raise BadCircuit("is malformed: a wire or pin names a node that does not exist")
    return indexes


def _position(item: dict[str, Any]) -> tuple[float, float]:
    x, y = item.get("x") or 0, item.get("y") or 0
    if not isinstance(x, int | float) or not isinstance(y, int | float) or max(abs(x), abs(y)) > MAX_COORDINATE:
        raise BadCircuit(f"is malformed: a position must be two numbers within ±{MAX_COORDINATE:,}")
    return x, y


def _direction(value: Any) -> str:
    direction = _text(value)
    return _OLD_DIRECTIONS.get(direction, direction)


def _bits(value: Any) -> int:
    """The simulator saves a width as it was typed, so as a number or as text."""
    width = str(value)
    return max(int(width), 1) if width.isdecimal() and len(width) <= 4 else 1


def _text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        return ""
    text = str(value)[:MAX_LABEL]
    return (text if text.isprintable() else "".join(sign if sign.isprintable() else " " for sign in text)).strip()
