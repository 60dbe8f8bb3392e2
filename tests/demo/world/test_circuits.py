"""The saved files are read back here by position and wire alone, and the logic in them is run."""

from itertools import combinations, product
from pkgutil import resolve_name
from random import Random

import pytest

from demo.world.circuits import combinational
from demo.world.circuits.saving import save
from demo.world.circuits.sheet import Sheet
from demo.world.data_files import read

GATES = {
    "AndGate": lambda a, b: a & b,
    "OrGate": lambda a, b: a | b,
    "XorGate": lambda a, b: a ^ b,
    "NandGate": lambda a, b: 1 - (a & b),
    "NorGate": lambda a, b: 1 - (a | b),
    "XnorGate": lambda a, b: 1 - (a ^ b),
}


def saved(design, bits, seed, nand_only=False):
    sheet = Sheet("Main", Random(seed), nand_only=nand_only)
    design(sheet, bits)
    return save(sheet, "Test")


def elements(scope):
    return [element for kind, listed in scope.items() if kind[0].isupper() for element in listed]


def pins(element):
    named = element["customData"]["nodes"].values() if "customData" in element else None
    groups = named or (element["inputNodes"], element["outputNodes"])
    return [number for group in groups for number in (group if isinstance(group, list) else [group])]


def drivers(scope, number):
    """The output nodes that a node is wired to."""
    reached, waiting = set(), [number]
    while waiting:
        reached.add(current := waiting.pop())
        waiting += set(scope["allNodes"][current]["connections"]) - reached
    return [each for each in reached if scope["allNodes"][each]["type"] == 1]


def run(circuit, values, scope=None):
    """The outputs, in order, for these values of the inputs."""
    scope = scope or circuit["scopes"][-1]
    levels = {pins(element)[0]: value for element, value in zip(scope["Input"], values, strict=True)}
    owners = {number: element for element in elements(scope) for number in pins(element)}

    def level(number):
        [driver] = drivers(scope, number)
        if driver not in levels:
            element = owners[driver]
            given = [level(pin) for pin in pins(element) if scope["allNodes"][pin]["type"] == 0]
            levels.update(zip(pins(element)[len(given) :], respond(circuit, element, given), strict=True))
        return levels[driver]

    return [level(pins(element)[0]) for element in scope["Output"]]


def respond(circuit, element, given):
    match element.get("objectType"):
        case None:
            return run(circuit, given, next(each for each in circuit["scopes"] if str(each["id"]) == element["id"]))
        case "NotGate":
            return [1 - given[0]]
        case "Multiplexer":
            return [given[given[2]]]
        case "Adder":
            return [sum(given) % 2, sum(given) // 2]
        case gate:
            return [GATES[gate](*given)]


def number(bits):
    return sum(bit << place for place, bit in enumerate(bits))


@pytest.mark.parametrize("nand_only", [False, True])
@pytest.mark.parametrize(
    ("design", "bits", "inputs", "expected"),
    [
        (combinational.half_adder, 1, 2, sum),
        (combinational.full_adder, 1, 3, sum),
        (combinational.full_subtractor, 1, 3, lambda v: (v[0] - v[1] - v[2]) % 4),
        (combinational.ripple_adder, 2, 5, lambda v: number(v[:2]) + number(v[2:4]) + v[4]),
        (
            combinational.adder_subtractor,
            2,
            5,
            lambda v: number(v[:2]) + (4 - number(v[2:4]) if v[4] else number(v[2:4])),
        ),
        (combinational.multiplier, 2, 4, lambda v: number(v[:2]) * number(v[2:])),
        (combinational.comparator, 2, 4, lambda v: 2 if v[:2] == v[2:] else 1 if number(v[:2]) > number(v[2:]) else 4),
        (combinational.multiplexer, 2, 6, lambda v: v[number(v[4:])]),
        (combinational.demultiplexer, 2, 3, lambda v: v[0] << number(v[1:])),
        (combinational.decoder, 3, 3, lambda v: 1 << number(v)),
        (combinational.parity, 4, 4, lambda v: 1 if sum(v) % 2 else 2),
        (combinational.gray_code, 4, 4, lambda v: number(v) ^ number(v) >> 1),
    ],
)
def test_a_circuit_does_what_its_name_says(design, bits, inputs, expected, nand_only):
    for seed in range(6):
        circuit = saved(design, bits, seed, nand_only)
        for values in product([0, 1], repeat=inputs):
            assert number(run(circuit, values)) == expected(values)


@pytest.mark.parametrize("design", read("designs")["designs"], ids=lambda design: design["draw"])
def test_wires_are_right_angled_and_parts_stand_apart(design):
    for seed, bits in product(range(3), set(design["bits"])):
        for scope in saved(resolve_name(f"demo.world.circuits.{design['draw']}"), bits, seed)["scopes"]:
            nodes = scope["allNodes"]
            points = [(node["x"], node["y"]) for node in nodes]
            for element in elements(scope):
                mirror = -1 if element.get("direction") == "LEFT" else 1
                for pin in pins(element):
                    points[pin] = (element["x"] + mirror * nodes[pin]["x"], element["y"] + nodes[pin]["y"])
            for here, node in enumerate(nodes):
                assert len(drivers(scope, here)) == bool(node["connections"] or node["type"] == 1)
                for there in node["connections"]:
                    assert here in nodes[there]["connections"]
                    assert node["bitWidth"] == nodes[there]["bitWidth"]
                    assert points[here][0] == points[there][0] or points[here][1] == points[there][1]
            for one, other in combinations(elements(scope), 2):
                assert max(abs(one["x"] - other["x"]), abs(one["y"] - other["y"])) >= 40
