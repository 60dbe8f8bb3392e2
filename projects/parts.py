"""CircuitVerse's kinds of part, as people call them."""

import re
from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

_NAMES = {
    "AndGate": _("AND gate"),
    "OrGate": _("OR gate"),
    "NotGate": _("NOT gate"),
    "NandGate": _("NAND gate"),
    "NorGate": _("NOR gate"),
    "XorGate": _("XOR gate"),
    "XnorGate": _("XNOR gate"),
    "DflipFlop": _("D flip-flop"),
    "TflipFlop": _("T flip-flop"),
    "JKflipFlop": _("JK flip-flop"),
    "SRflipFlop": _("SR flip-flop"),
    "Dlatch": _("D latch"),
    "Input": _("input"),
    "Output": _("output"),
    "Clock": _("clock"),
    "Power": _("power"),
    "Ground": _("ground"),
    "ConstantVal": _("constant"),
    "Multiplexer": _("multiplexer"),
    "Demultiplexer": _("demultiplexer"),
    "Decoder": _("decoder"),
    "Adder": _("adder"),
    "Splitter": _("splitter"),
    "SubCircuit": _("sub-circuit"),
    "TriState": _("tri-state buffer"),
    "TwoComplement": _("two’s complement"),
    "SevenSegDisplay": _("seven-segment display"),
    "SixteenSegDisplay": _("sixteen-segment display"),
    "DigitalLed": _("LED"),
    "Rom": _("ROM"),
}
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def part_name(kind: str) -> str:
    """A name such as "XOR gate". A kind without one of its own is spelled out: "priority encoder"."""
    if kind in _NAMES:
        return str(_NAMES[kind])
    return " ".join(word if word.isupper() else word.lower() for word in _CAPITAL.split(kind))


def counted_parts(parts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Each kind's name and count, commonest first."""
    named = [(part_name(kind), count) for kind, count in parts.items()]
    return sorted(named, key=lambda part: (-part[1], part[0]))
