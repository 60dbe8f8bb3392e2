"""A circuit's features, which pages show and models compare."""

import hashlib
import struct
from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from projects.circuits import SUBCIRCUIT, Circuit, Part
from projects.netlist import Netlist, Simulator
from text.hashing import hash_term

MAX_KINDS = 100
MAX_LABEL_TEXT = 2_000
MAX_PATTERNS = 300
_TERMINALS = ("Input", "Output")


def circuit_features(circuit: Circuit) -> dict[str, Any]:
    """The fields of a `StoredCircuit` that describe it."""
    kinds = Counter(part.kind for sheet in circuit.sheets for part in sheet.working_parts)
    labels = (part.label for sheet in circuit.sheets for part in sheet.parts)
    simulator = Simulator(circuit)
    return {
        "parts": dict(kinds.most_common(MAX_KINDS)),
        "titles": _distinct_lines(sheet.name for sheet in circuit.sheets),
        "labels": _distinct_lines(labels),
        "wiring": _pack(wiring_patterns(simulator.netlists)),
        "functions": _pack(Counter(simulator.functions())),
        "fingerprint": _fingerprint(simulator.netlists) if kinds else "",
    }


def bit_widths(circuit: Circuit) -> list[int]:
    return sorted({sheet.nodes[node].bits for sheet in circuit.sheets for part in sheet.parts for node in part.nodes})


def wiring_patterns(netlists: list[Netlist]) -> Counter[str]:
    """Counts of the graph's labelled edges, of each part with its drivers, and of bit widths.

    A part with its drivers is one Weisfeiler-Lehman step, over sets and not multisets.
    """
    found: Counter[str] = Counter()
    for netlist in netlists:
        if netlist.sheet.parts:
            found[f"terminals {[len(netlist.terminals(kind)) for kind in _TERMINALS]}"] += 1
        for part in netlist.sheet.parts:
            found.update(_patterns_at(netlist, part))
    return found


def _patterns_at(netlist: Netlist, part: Part) -> Iterator[str]:
    driver_kinds = []
    for pin, nodes in part.pins.items():
        for node in nodes:
            driver = netlist.drivers.get(netlist.net[node])
            if driver and not netlist.sheet.nodes[node].is_output:
                driver_kinds.append(driver.kind)
                yield f"wire {_family(driver.kind)} > {_family(part.kind)}"
                if len(part.pins) > 2:  # its pins have roles, such as the clock's
                    yield f"wire {driver.kind} > {part.kind}.{pin}"
    if len(driver_kinds) > 1:
        yield f"fed {part.kind} < {sorted(set(driver_kinds))}"
    if (bits := max((netlist.sheet.nodes[node].bits for node in part.nodes), default=1)) > 1:
        yield f"bits {bits}"
        yield f"bits {bits} {part.kind}"


def _family(kind: str) -> str:
    """A counter is a counter, whichever flip-flop it is made of."""
    return "flipFlop" if kind.endswith("flipFlop") else kind


def _pack(counts: Counter[str]) -> bytes:
    commonest = counts.most_common(MAX_PATTERNS)
    return b"".join(struct.pack("<II", hash_term(name), count) for name, count in commonest)


def _distinct_lines(texts: Iterator[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, texts)))[:MAX_LABEL_TEXT]


def _fingerprint(netlists: list[Netlist]) -> str:
    """A hash of the canonical form. Layout counts, since two people's adders differ in it.

    Names, ids, notes, the switches' states and the drawing's place on the canvas do not.
    """
    forms = sorted(filter(None, map(_canonical_form, netlists)))
    return hashlib.blake2b(b"".join(forms), digest_size=16).hexdigest()


def _canonical_form(netlist: Netlist) -> bytes:
    sheet, net = netlist.sheet, netlist.net
    parts = sheet.working_parts
    if not parts:
        return b""
    left, top = min(part.x for part in parts), min(part.y for part in parts)
    drawn, pins_by_net = [], dict[int, list[str]]()
    for part in parts:
        place = f"{part.kind} {part.x - left:.0f} {part.y - top:.0f}"
        # A terminal's parameters hold a random id; its width is on its pin.
        parameters = [] if part.kind in (*_TERMINALS, SUBCIRCUIT) else part.parameters
        drawn.append(f"{place} {parameters} {sorted(sheet.nodes[node].bits for node in part.nodes)}")
        for node in part.nodes:
            pin = sheet.nodes[node]
            pins_by_net.setdefault(net[node], []).append(f"{place} {pin.x:.0f} {pin.y:.0f}")
    return orjson.dumps([sorted(drawn), sorted(map(sorted, pins_by_net.values()))])
