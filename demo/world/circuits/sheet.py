"""A circuit as parts and what is wired to what, with no positions yet."""

from dataclasses import dataclass, field
from random import Random

from demo.world.data_files import read

SUBCIRCUIT_WIDTH = 100
PITCH = 20  # between a sub-circuit's pins


@dataclass(eq=False, slots=True)
class Pin:
    part: "Part"
    name: str
    listed: bool  # saved in a list with the other pins of that name
    x: int  # from the part's origin, as if it faced right
    y: int
    bits: int
    source: "Pin | None" = None  # the output that drives this input


@dataclass(eq=False, slots=True)
class Part:
    kind: str
    label: str
    bits: int
    direction: str = "RIGHT"
    inputs: list[Pin] = field(default_factory=list)
    outputs: list[Pin] = field(default_factory=list)
    inside: "Sheet | None" = None  # what a sub-circuit holds

    @property
    def pins(self) -> list[Pin]:
        return self.inputs + self.outputs

    def feed(self, *sources: Pin | None) -> None:
        """Wires the first inputs, in the order of `data/parts.toml`. None leaves an input as it is."""
        for pin, source in zip(self.inputs, sources, strict=False):
            pin.source = source or pin.source


class Sheet:
    """One tab of a project. With `nand_only`, the other gates are built from NAND gates."""

    def __init__(self, name: str, rng: Random, *, nand_only: bool = False) -> None:
        self.name = name
        self.rng = rng
        self.nand_only = nand_only
        self.parts: list[Part] = []

    def add(self, kind: str, *sources: Pin | None, label: str = "", bits: int = 1) -> Part:
        shape = read("parts")[kind]
        part = Part(kind, label, bits, shape.get("direction", "RIGHT"))
        for side, pins in (("inputs", part.inputs), ("outputs", part.outputs)):
            for name, offsets in shape.get(side, {}).items():
                width = bits if name in shape.get("wide", ()) else shape.get("widths", {}).get(name, 1)
                listed = isinstance(offsets[0], list)
                pins.extend(Pin(part, name, listed, x, y, width) for x, y in (offsets if listed else [offsets]))
        part.feed(*sources)
        self.parts.append(part)
        return part

    def source(self, kind: str, label: str = "", bits: int = 1) -> Pin:
        return self.add(kind, label=label, bits=bits).outputs[0]

    def inputs(self, *labels: str) -> list[Pin]:
        return [self.source("Input", label) for label in labels]

    def bus(self, letter: str, count: int) -> list[Pin]:
        """Numbered inputs, the least significant first."""
        return self.inputs(*(f"{letter}{bit}" for bit in range(count)))

    def output(self, label: str, source: Pin) -> None:
        self.add("Output", source, label=label, bits=source.bits)

    def outputs(self, letter: str, sources: list[Pin]) -> None:
        for bit, source in enumerate(sources):
            self.output(f"{letter}{bit}", source)

    def gate(self, name: str, *sources: Pin) -> Pin:
        """The output of "Not", or of a two-input gate such as "And"."""
        if self.nand_only and name != "Nand":
            return self._from_nands(name, sources[0], sources[-1])
        return self.add(f"{name}Gate", *sources).outputs[0]

    def tree(self, name: str, sources: list[Pin]) -> Pin:
        """ "And", "Or" or "Xor" of any number of signals, paired off in an order of this sheet's own."""
        if len(sources) == 1:
            return sources[0]
        split = self.rng.randint(1, len(sources) - 1)
        return self.gate(name, self.tree(name, sources[:split]), self.tree(name, sources[split:]))

    def embed(self, inside: "Sheet", *sources: Pin) -> list[Pin]:
        """Adds `inside` as a sub-circuit, and gives its outputs."""
        part = Part("SubCircuit", "", 1, inside=inside)
        for pins, kind, x in ((part.inputs, "Input", 0), (part.outputs, "Output", SUBCIRCUIT_WIDTH)):
            ports = enumerate(inside.of_kind(kind), 1)
            pins.extend(Pin(part, f"{kind.lower()}Nodes", True, x, PITCH * row, port.bits) for row, port in ports)
        part.feed(*sources)
        self.parts.append(part)
        return part.outputs

    def of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    def _from_nands(self, name: str, a: Pin, b: Pin) -> Pin:
        match name:
            case "Not":
                return self.gate("Nand", a, a)
            case "Or":
                return self.gate("Nand", self.gate("Not", a), self.gate("Not", b))
            case "Xor":
                either = self.gate("Nand", a, b)
                return self.gate("Nand", self.gate("Nand", a, either), self.gate("Nand", b, either))
            case _:
                return self.gate("Not", self.gate({"And": "Nand", "Nor": "Or", "Xnor": "Xor"}[name], a, b))
