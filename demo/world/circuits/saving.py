"""A sheet as the JSON of a CircuitVerse `.cv` file."""

from typing import Any

from demo.world.circuits.layout import Layout, Point
from demo.world.circuits.sheet import PITCH, SUBCIRCUIT_WIDTH, Part, Pin, Sheet
from demo.world.market import Record

INPUT_NODE, OUTPUT_NODE, CORNER_NODE = range(3)


def save(sheet: Sheet, name: str) -> Record:
    """The project file: a scope for each sub-circuit, then one for the sheet."""
    sheets = [*dict.fromkeys(part.inside for part in sheet.parts if part.inside), sheet]
    ids = {each: sheet.rng.randrange(10**10, 10**11) for each in sheets}
    return {
        "name": name,
        "timePeriod": 500,
        "clockEnabled": True,
        "projectId": _random_id(sheet),
        "focussedCircuit": ids[sheet],
        "scopes": [_scope(each, ids) for each in sheets],
    }


def _random_id(sheet: Sheet) -> str:
    return sheet.rng.randbytes(10).hex()


def _scope(sheet: Sheet, ids: dict[Sheet, int]) -> Record:
    layout = Layout(sheet)
    nodes, numbers = _nodes(sheet, layout)
    height = PITCH * (1 + max(len(sheet.of_kind("Input")), len(sheet.of_kind("Output"))))
    scope: Record = {
        "layout": {"width": SUBCIRCUIT_WIDTH, "height": height, "title_x": 50, "title_y": 13, "titleEnabled": True},
        "allNodes": nodes,
        "id": ids[sheet],
        "name": sheet.name,
    }
    for part in sheet.parts:
        x, y = layout.origin(part)
        siblings = scope.setdefault(part.kind, [])
        pins = _pin_numbers(part, numbers)
        if part.inside:
            siblings.append({"x": x, "y": y, "id": str(ids[part.inside]), **pins, "version": "2.0"})
        else:
            siblings.append({"x": x, "y": y, **_element(sheet, part, pins, len(siblings))})
    scope["nodes"] = [number for number, node in enumerate(nodes) if node["type"] == CORNER_NODE]
    return scope


def _nodes(sheet: Sheet, layout: Layout) -> tuple[list[Record], dict[Any, int]]:
    """The scope's `allNodes`, and the position there of each pin and corner."""
    nodes: list[Record] = []
    numbers: dict[Any, int] = {}

    def node(key: Pin | tuple[Pin, Point], x: int, y: int, kind: int, bits: int) -> int:
        if key not in numbers:
            numbers[key] = len(nodes)
            nodes.append({"x": x, "y": y, "type": kind, "bitWidth": bits, "label": "", "connections": []})
        return numbers[key]

    for part in sheet.parts:
        for kind, pins in ((INPUT_NODE, part.inputs), (OUTPUT_NODE, part.outputs)):
            for pin in pins:
                node(pin, pin.x, pin.y, kind, pin.bits)
    for source, corners, target in layout.wires():
        route = [node((source, corner), *corner, CORNER_NODE, source.bits) for corner in corners]
        for one, other in zip([numbers[source], *route], [*route, numbers[target]], strict=True):
            if other not in nodes[one]["connections"]:
                nodes[one]["connections"].append(other)
                nodes[other]["connections"].append(one)
    return nodes, numbers


def _pin_numbers(part: Part, numbers: dict[Any, int]) -> Record:
    pins: Record = {}
    for pin in part.pins:
        pins[pin.name] = [*pins.get(pin.name, []), numbers[pin]] if pin.listed else numbers[pin]
    return pins


def _element(sheet: Sheet, part: Part, pins: Record, place: int) -> Record:
    # The misspelling is CircuitVerse's.
    custom: Record = {"constructorParamaters": _parameters(sheet, part, place), "nodes": pins}
    if part.kind == "Input":
        custom["values"] = {"state": sheet.rng.getrandbits(part.bits)}
    return {
        "objectType": part.kind,
        "label": part.label,
        "direction": part.direction,
        "labelDirection": "LEFT" if part.direction == "RIGHT" else "RIGHT",
        "propagationDelay": 10 if part.inputs and part.outputs else 0,
        "customData": custom,
    }


def _parameters(sheet: Sheet, part: Part, place: int) -> list[Any]:
    """What CircuitVerse passes to the element's constructor. `place` counts the earlier parts of its kind."""
    match part.kind:
        case "Input" | "Output":
            x = 0 if part.kind == "Input" else SUBCIRCUIT_WIDTH
            return [part.direction, part.bits, {"x": x, "y": PITCH * (place + 1), "id": _random_id(sheet)}]
        case "Power":
            return [part.bits]
        case "Clock" | "JKflipFlop":
            return [part.direction]
        case "Multiplexer":
            return [part.direction, part.bits, 1]
        case "AndGate" | "OrGate" | "NandGate" | "NorGate" | "XorGate" | "XnorGate":
            return [part.direction, len(part.inputs), part.bits]
        case _:
            return [part.direction, part.bits]
