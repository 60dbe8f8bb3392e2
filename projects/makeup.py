"""What a circuit is made of, in the forms that pages show and that models compare."""

import hashlib
import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from projects.circuits import ANNOTATIONS, SUBCIRCUIT, Circuit, Part
from projects.netlist import Logic, Netlist

MAX_KINDS = 100
MAX_LABEL_TEXT = 2_000
MAX_PATTERNS = 300
_TERMINALS = ("Input", "Output")


@dataclass(frozen=True)
class Makeup:
    parts: dict[str, int]  # counts by kind, as drawn, commonest first
    titles: str  # the sheets' names
    labels: str  # the labels and notes on them
    wiring: bytes  # pairs of little-endian uint32: a pattern's code, and how often it occurs
    functions: bytes  # the same, for what the outputs compute
    fingerprint: str  # equal for copies; empty for a circuit without parts


def makeup_of(circuit: Circuit) -> Makeup:
    labels = (part.label for sheet in circuit.sheets for part in sheet.parts)
    logic = Logic(circuit)
    return Makeup(
        parts=dict(Counter(part.kind for part in circuit.parts).most_common(MAX_KINDS)),
        titles=_lines(sheet.name for sheet in circuit.sheets),
        labels=_lines(labels),
        wiring=_packed(patterns(logic.netlists)),
        functions=_packed(Counter(logic.functions())),
        fingerprint=_fingerprint(logic.netlists) if circuit.parts else "",
    )


def bit_widths(circuit: Circuit) -> list[int]:
    return sorted({sheet.nodes[node].bits for sheet in circuit.sheets for part in sheet.parts for node in part.nodes})


def patterns(netlists: list[Netlist]) -> Counter[str]:
    """The circuit's structure, free of names and layout: what feeds what, and how wide its signals are."""
    found: Counter[str] = Counter()
    for netlist in netlists:
        if netlist.sheet.parts:
            found[f"terminals {[len(netlist.terminals(kind)) for kind in _TERMINALS]}"] += 1
        for part in netlist.sheet.parts:
            found.update(_patterns_at(netlist, part))
    return found


def _patterns_at(netlist: Netlist, part: Part) -> Iterator[str]:
    feeds = []
    for pin, nodes in part.pins.items():
        for node in nodes:
            driver = netlist.drivers.get(netlist.net[node])
            if driver and not netlist.sheet.nodes[node].drives:
                feeds.append(driver.kind)
                yield f"wire {_family(driver.kind)} > {_family(part.kind)}"
                if len(part.pins) > 2:  # its pins have roles, such as the clock's
                    yield f"wire {driver.kind} > {part.kind}.{pin}"
    if len(feeds) > 1:
        yield f"fed {part.kind} < {sorted(set(feeds))}"
    if (bits := max((netlist.sheet.nodes[node].bits for node in part.nodes), default=1)) > 1:
        yield f"bits {bits}"
        yield f"bits {bits} {part.kind}"


def _family(kind: str) -> str:
    """A counter is a counter, whichever flip-flop it is made of."""
    return "flipFlop" if kind.endswith("flipFlop") else kind


def _packed(counts: Counter[str]) -> bytes:
    commonest = counts.most_common(MAX_PATTERNS)
    return b"".join(struct.pack("<II", zlib.crc32(name.encode()), count) for name, count in commonest)


def _lines(texts: Iterator[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, texts)))[:MAX_LABEL_TEXT]


def _fingerprint(netlists: list[Netlist]) -> str:
    """Two people who draw the same adder lay it out differently, so layout counts.

    Names, ids, notes, the switches' states and the drawing's place on the canvas do not.
    """
    drawings = sorted(filter(None, map(_drawing, netlists)))
    return hashlib.blake2b(b"".join(drawings), digest_size=16).hexdigest()


def _drawing(netlist: Netlist) -> bytes:
    sheet, net = netlist.sheet, netlist.net
    parts = [part for part in sheet.parts if part.kind not in ANNOTATIONS]
    if not parts:
        return b""
    left, top = min(part.x for part in parts), min(part.y for part in parts)
    drawn, joined = [], dict[int, list[str]]()
    for part in parts:
        place = f"{part.kind} {part.x - left:.0f} {part.y - top:.0f}"
        # A terminal's parameters hold a random id; its width is on its pin.
        parameters = [] if part.kind in (*_TERMINALS, SUBCIRCUIT) else part.parameters
        drawn.append(f"{place} {parameters} {sorted(sheet.nodes[node].bits for node in part.nodes)}")
        for node in part.nodes:
            joined.setdefault(net[node], []).append(f"{place} {sheet.nodes[node].x:.0f} {sheet.nodes[node].y:.0f}")
    return orjson.dumps([sorted(drawn), sorted(map(sorted, joined.values()))])
