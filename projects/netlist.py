"""What a sheet's wires join, and what its outputs compute."""

import operator
from collections.abc import Callable, Iterator
from functools import cache, reduce

from projects.circuits import SUBCIRCUIT, Circuit, Part, Sheet

MAX_INPUTS = 12  # a truth table doubles with each input
MAX_STEPS = 50_000  # pins evaluated in one circuit, since sub-circuits multiply the work

_GATES: dict[str, tuple[Callable[[int, int], int], bool]] = {
    "AndGate": (operator.and_, False),
    "NandGate": (operator.and_, True),
    "OrGate": (operator.or_, False),
    "NorGate": (operator.or_, True),
    "XorGate": (operator.xor, False),
    "XnorGate": (operator.xor, True),
    "NotGate": (operator.or_, True),
}


class Netlist:
    """A sheet with its wires resolved. A net is a set of joined nodes, and is named by one of them."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.net = _nets(sheet)
        self.drivers = {self.net[node]: part for part in sheet.parts for node in self.outputs(part)}

    def inputs(self, part: Part) -> list[int]:
        return [node for node in part.nodes if not self.sheet.nodes[node].is_output]

    def outputs(self, part: Part) -> list[int]:
        return [node for node in part.nodes if self.sheet.nodes[node].is_output]

    def terminals(self, kind: str) -> list[int]:
        """The nets of the sheet's `Input` or `Output` parts, in the order of a sub-circuit's pins."""
        return [self.net[node] for part in self.sheet.parts if part.kind == kind for node in part.nodes[:1]]


def _nets(sheet: Sheet) -> list[int]:
    """Each node's net, by union-find with path halving."""
    parents = list(range(len(sheet.nodes)))

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    tunnels = [(part.link, node) for part in sheet.parts if part.kind == "Tunnel" for node in part.nodes]
    by_name = dict(tunnels)
    for start, end in [*sheet.wires, *((by_name[name], node) for name, node in tunnels)]:
        parents[root(start)] = root(end)
    return [root(node) for node in range(len(parents))]


class Simulator:
    """Bit-parallel logic simulation of one-bit gates and multiplexers, in topological order.

    A net's value is its whole truth table, held as the bits of one integer.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.netlists = [Netlist(sheet) for sheet in circuit.sheets]
        self._by_id = {netlist.sheet.id: netlist for netlist in self.netlists}
        self._steps = 0

    def functions(self) -> Iterator[str]:
        """A signature of each output's function, whatever gates make it."""
        for netlist in self.netlists:
            if (count := len(netlist.terminals("Input"))) <= MAX_INPUTS:
                columns, true = _input_tables(count), (1 << (1 << count)) - 1
                tables = self._run(netlist, list(columns), true)
                yield from filter(None, (_signature(table, columns) for table in tables if table))

    def _run(self, netlist: Netlist, inputs: list[int], true: int) -> list[int | None]:
        """Each output's table, or None where it hangs on a loop, a bus or a part with a state."""
        if self._steps > MAX_STEPS:
            return []
        self._steps += len(netlist.sheet.nodes) + len(netlist.sheet.parts)
        values = dict(zip(netlist.terminals("Input"), inputs, strict=False))
        parts = netlist.sheet.parts
        pending = [{netlist.net[node] for node in netlist.inputs(part)} - values.keys() for part in parts]
        readers: dict[int, list[int]] = {}
        for index, nets in enumerate(pending):
            for net in nets:
                readers.setdefault(net, []).append(index)
        ready = [index for index, nets in enumerate(pending) if not nets]
        while ready:
            part = parts[ready.pop()]
            tables = self._evaluate(netlist, part, values, true)
            for node, table in zip(netlist.outputs(part), tables, strict=False):
                if table is None:
                    continue
                values[netlist.net[node]] = table
                for index in readers.pop(netlist.net[node], ()):
                    pending[index].discard(netlist.net[node])
                    if not pending[index]:
                        ready.append(index)
        return [values.get(net) for net in netlist.terminals("Output")]

    def _evaluate(self, netlist: Netlist, part: Part, values: dict[int, int], true: int) -> list[int | None]:
        nodes = netlist.inputs(part)
        self._steps += len(nodes)
        if part.kind == "Multiplexer":
            nodes.sort(key=set(part.pins.get("controlSignalInput", ())).__contains__)
        if any(netlist.sheet.nodes[node].bits > 1 for node in nodes):
            return []
        tables = [values[netlist.net[node]] for node in nodes]
        if part.kind in _GATES and tables:
            combine, inverts = _GATES[part.kind]
            return [reduce(combine, tables) ^ (true if inverts else 0)]
        if part.kind == "Multiplexer" and len(tables) == 3:
            low, high, select = tables
            return [low & ~select | high & select]
        if part.kind == SUBCIRCUIT and part.link in self._by_id:
            return self._run(self._by_id[part.link], tables, true)
        return [true] if part.kind == "Power" else [0] if part.kind == "Ground" else []


@cache
def _input_tables(count: int) -> tuple[int, ...]:
    return tuple(sum(1 << row for row in range(1 << count) if row >> index & 1) for index in range(count))


def _signature(table: int, columns: tuple[int, ...]) -> str:
    """The function's on-set size, with each input's cofactor size and Boolean influence.

    It does not depend on the inputs' order. Empty for a constant or a plain wire.
    """
    influences = []
    for index, column in enumerate(columns):
        high, low = (table & column) >> (1 << index), table & ~column
        if high != low:
            influences.append((high.bit_count(), (high ^ low).bit_count()))
    if len(influences) < 2:
        return ""
    unused = len(columns) - len(influences)  # each input that plays no part doubles every count
    return f"{table.bit_count() >> unused} {sorted((ones >> unused, flips >> unused) for ones, flips in influences)}"
