"""Designs with memory. Each draws itself on a sheet; `bits` is its width, where it has one."""

from demo.world.circuits.sheet import Part, Pin, Sheet


def sr_latch(sheet: Sheet, bits: int) -> None:
    set_, reset = sheet.inputs("S", "R")
    if sheet.rng.random() < 0.5:
        _show(sheet, *_cross_couple(sheet, "NorGate", reset, set_))
    else:
        _show(sheet, *_gated_latch(sheet, set_, reset, sheet.source("Input", "En")))


def d_flip_flop(sheet: Sheet, bits: int) -> None:
    data, clock = sheet.source("Input", "D"), _clock(sheet)
    if sheet.rng.random() < 0.3:
        _show(sheet, *sheet.add("DflipFlop", data, clock, _reset(sheet)).outputs)
        return
    master = _gated_latch(sheet, data, sheet.gate("Not", data), clock)
    _show(sheet, *_gated_latch(sheet, *master, sheet.gate("Not", clock)))


def jk_flip_flop(sheet: Sheet, bits: int) -> None:
    j, k = sheet.inputs("J", "K")
    clock = _clock(sheet)
    if sheet.rng.random() < 0.4:
        _show(sheet, *sheet.add("JKflipFlop", j, k, clock, _reset(sheet)).outputs)
        return
    sets, resets = sheet.add("AndGate", j), sheet.add("AndGate", k)
    master = _gated_latch(sheet, sets.outputs[0], resets.outputs[0], clock)
    q, not_q = _gated_latch(sheet, *master, sheet.gate("Not", clock))
    sets.feed(None, not_q)
    resets.feed(None, q)
    _show(sheet, q, not_q)


def t_flip_flop(sheet: Sheet, bits: int) -> None:
    kind = sheet.rng.choice(["TflipFlop", "JKflipFlop"])
    _show(sheet, *_toggler(sheet, kind, sheet.source("Input", "T"), _clock(sheet), _reset(sheet)).outputs)


def ripple_counter(sheet: Sheet, bits: int) -> None:
    _ripple(sheet, bits, _reset(sheet))


def decade_counter(sheet: Sheet, bits: int) -> None:
    stages = _ripple(sheet, 4, None)
    ten = sheet.gate("And", stages[1].outputs[0], stages[3].outputs[0])
    for stage in stages:
        next(pin for pin in stage.inputs if pin.name == "reset").source = ten


def synchronous_counter(sheet: Sheet, bits: int) -> None:
    kind = sheet.rng.choice(["TflipFlop", "JKflipFlop"])
    toggle, clock, reset = sheet.source(sheet.rng.choice(["Power", "Input"])), _clock(sheet), _reset(sheet)
    states: list[Pin] = []
    for bit in range(bits):
        if bit:
            toggle = sheet.gate("And", toggle, states[-1])
        states.append(_toggler(sheet, kind, toggle, clock, reset).outputs[0])
    sheet.outputs("Q", states)


def johnson_counter(sheet: Sheet, bits: int) -> None:
    stages = _chain(sheet, None, bits)
    stages[0].feed(stages[-1].outputs[1])
    sheet.outputs("Q", [stage.outputs[0] for stage in stages])


def shift_register(sheet: Sheet, bits: int) -> None:
    stages = _chain(sheet, sheet.source("Input", "Serial in"), bits)
    sheet.outputs("Q", [stage.outputs[0] for stage in stages])


def register(sheet: Sheet, bits: int) -> None:
    lines, load, clock = sheet.bus("D", bits), sheet.source("Input", "Load"), _clock(sheet)
    for bit, line in enumerate(lines):
        choice = sheet.add("Multiplexer", None, line, load)
        state = sheet.add("DflipFlop", choice.outputs[0], clock).outputs[0]
        choice.feed(state)
        sheet.output(f"Q{bit}", state)


def sequence_detector(sheet: Sheet, bits: int) -> None:
    stages = _chain(sheet, sheet.source("Input", "X"), bits)
    sheet.output("Z", sheet.tree("And", [sheet.rng.choice(stage.outputs) for stage in stages]))


def lfsr(sheet: Sheet, bits: int) -> None:
    stages = _chain(sheet, None, bits)
    stages[0].feed(sheet.gate("Xnor", sheet.rng.choice(stages[:-1]).outputs[0], stages[-1].outputs[0]))
    sheet.outputs("Q", [stage.outputs[0] for stage in stages])


def _clock(sheet: Sheet) -> Pin:
    return sheet.source("Clock" if sheet.rng.random() < 0.8 else "Input", sheet.rng.choice(["CLK", "Clock", ""]))


def _reset(sheet: Sheet) -> Pin | None:
    return sheet.source("Input", "Reset") if sheet.rng.random() < 0.5 else None


def _show(sheet: Sheet, q: Pin, not_q: Pin) -> None:
    sheet.output("Q", q)
    sheet.output("Q'", not_q)


def _cross_couple(sheet: Sheet, kind: str, upper: Pin, lower: Pin) -> tuple[Pin, Pin]:
    first = sheet.add(kind, upper)
    second = sheet.add(kind, first.outputs[0], lower)
    first.feed(None, second.outputs[0])
    return first.outputs[0], second.outputs[0]


def _gated_latch(sheet: Sheet, set_: Pin, reset: Pin, enable: Pin) -> tuple[Pin, Pin]:
    return _cross_couple(sheet, "NandGate", sheet.gate("Nand", set_, enable), sheet.gate("Nand", enable, reset))


def _toggler(sheet: Sheet, kind: str, toggle: Pin, clock: Pin, reset: Pin | None) -> Part:
    return sheet.add(kind, *([toggle, toggle] if kind == "JKflipFlop" else [toggle]), clock, reset)


def _ripple(sheet: Sheet, bits: int, reset: Pin | None) -> list[Part]:
    kind = sheet.rng.choice(["TflipFlop", "JKflipFlop"])
    high, clock = sheet.source(sheet.rng.choice(["Power", "Input"])), _clock(sheet)
    stages: list[Part] = []
    for _ in range(bits):
        stages.append(_toggler(sheet, kind, high, stages[-1].outputs[1] if stages else clock, reset))
    sheet.outputs("Q", [stage.outputs[0] for stage in stages])
    return stages


def _chain(sheet: Sheet, data: Pin | None, bits: int) -> list[Part]:
    clock, reset = _clock(sheet), _reset(sheet)
    stages: list[Part] = []
    for _ in range(bits):
        stages.append(sheet.add("DflipFlop", stages[-1].outputs[0] if stages else data, clock, reset))
    return stages
