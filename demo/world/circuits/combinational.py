"""Designs without memory. Each draws itself on a sheet; `bits` is its width, where it has one."""

from demo.world.circuits.sheet import Pin, Sheet

GATES = ["And", "Or", "Nand", "Nor", "Xor", "Xnor"]


def basic_gates(sheet: Sheet, bits: int) -> None:
    a, b = sheet.inputs("A", "B")
    for name in sheet.rng.sample(GATES, bits):
        sheet.output(name.upper(), sheet.gate(name, a, b))
    sheet.output("NOT", sheet.gate("Not", a))


def expression(sheet: Sheet, bits: int) -> None:
    """A sum of products, or a product of sums."""
    literals = _literals(sheet, sheet.inputs(*"ABCDE"[:bits]))
    inner, outer = sheet.rng.sample(["And", "Or"], 2)
    terms = []
    for _ in range(sheet.rng.randint(2, 4)):
        pairs = sheet.rng.sample(literals, sheet.rng.randint(2, 3))
        terms.append([sheet.rng.choice(pair) for pair in pairs])
    sheet.output("F", sheet.tree(outer, [sheet.tree(inner, term) for term in terms]))


def half_adder(sheet: Sheet, bits: int) -> None:
    a, b = sheet.inputs("A", "B")
    sheet.output("Sum", sheet.gate("Xor", a, b))
    sheet.output("Carry", sheet.gate("And", a, b))


def full_adder(sheet: Sheet, bits: int) -> None:
    total, carry = _add_bits(sheet, *sheet.inputs("A", "B", "Cin"))
    sheet.output("Sum", total)
    sheet.output("Cout", carry)


def ripple_adder(sheet: Sheet, bits: int) -> None:
    _ripple(sheet, sheet.bus("A", bits), sheet.bus("B", bits), sheet.source("Input", "Cin"))


def adder_subtractor(sheet: Sheet, bits: int) -> None:
    first, second, mode = sheet.bus("A", bits), sheet.bus("B", bits), sheet.source("Input", "M")
    _ripple(sheet, first, [sheet.gate("Xor", bit, mode) for bit in second], mode)


def full_subtractor(sheet: Sheet, bits: int) -> None:
    a, b, borrow = sheet.inputs("A", "B", "Bin")
    differ = sheet.gate("Xor", a, b)
    sheet.output("Diff", sheet.gate("Xor", differ, borrow))
    borrows = [sheet.gate("And", sheet.gate("Not", a), b), sheet.gate("And", sheet.gate("Not", differ), borrow)]
    sheet.output("Bout", sheet.gate("Or", *borrows))


def multiplier(sheet: Sheet, bits: int) -> None:
    """Two bits by two."""
    first, second = sheet.bus("A", 2), sheet.bus("B", 2)
    low, left, right, high = (sheet.gate("And", a, b) for a in first for b in second)
    carry = sheet.gate("And", left, right)
    upper = [sheet.gate("Xor", left, right), sheet.gate("Xor", high, carry), sheet.gate("And", high, carry)]
    sheet.outputs("P", [low, *upper])


def alu(sheet: Sheet, bits: int) -> None:
    a, b = sheet.source("Input", "A", bits), sheet.source("Input", "B", bits)
    result, carry = sheet.add("ALU", a, b, sheet.source("Input", "Op", 3), bits=bits).outputs
    if sheet.rng.random() < 0.5:
        result = sheet.add("DflipFlop", result, sheet.source("Clock"), label="ACC", bits=bits).outputs[0]
    sheet.output("Result", result)
    sheet.output("Carry", carry)


def comparator(sheet: Sheet, bits: int) -> None:
    pairs = list(zip(sheet.bus("A", bits), sheet.bus("B", bits), strict=True))
    same = [sheet.gate("Xnor", a, b) for a, b in pairs]
    wins = [sheet.tree("And", [a, sheet.gate("Not", b), *same[bit + 1 :]]) for bit, (a, b) in enumerate(pairs)]
    greater, equal = sheet.tree("Or", wins), sheet.tree("And", same)
    sheet.output("A>B", greater)
    sheet.output("A=B", equal)
    sheet.output("A<B", sheet.gate("Nor", greater, equal))


def multiplexer(sheet: Sheet, bits: int) -> None:
    lines, selects = sheet.bus("I", 2**bits), sheet.bus("S", bits)
    if bits < 3 and (sheet.nand_only or sheet.rng.random() < 0.5):
        chosen = zip(lines, _minterms(sheet, selects), strict=True)
        sheet.output("Y", sheet.tree("Or", [sheet.gate("And", line, term) for line, term in chosen]))
        return
    for select in selects:
        pairs = zip(lines[::2], lines[1::2], strict=True)
        lines = [sheet.add("Multiplexer", low, high, select).outputs[0] for low, high in pairs]
    sheet.output("Y", lines[0])


def demultiplexer(sheet: Sheet, bits: int) -> None:
    data = sheet.source("Input", "D")
    sheet.outputs("Y", [sheet.gate("And", data, term) for term in _minterms(sheet, sheet.bus("S", bits))])


def decoder(sheet: Sheet, bits: int) -> None:
    sheet.outputs("D", _minterms(sheet, sheet.bus("A", bits)))


def encoder(sheet: Sheet, bits: int) -> None:
    lines = sheet.bus("D", 2**bits)
    raised = ([line for number, line in enumerate(lines) if number >> bit & 1] for bit in range(bits))
    sheet.outputs("Y", [sheet.tree("Or", sources) for sources in raised])


def parity(sheet: Sheet, bits: int) -> None:
    even = sheet.tree("Xor", sheet.bus("D", bits))
    sheet.output("Even", even)
    sheet.output("Odd", sheet.gate("Not", even))


def gray_code(sheet: Sheet, bits: int) -> None:
    binary = sheet.bus("B", bits)
    sheet.outputs("G", [*(sheet.gate("Xor", *binary[bit : bit + 2]) for bit in range(bits - 1)), binary[-1]])


def _add_bits(sheet: Sheet, a: Pin, b: Pin, carry: Pin) -> list[Pin]:
    """The sum and the carry, by either of the two usual arrangements."""
    differ = sheet.gate("Xor", a, b)
    pairs = [(a, b), (differ, carry)] if sheet.rng.random() < 0.7 else [(a, b), (a, carry), (b, carry)]
    return [sheet.gate("Xor", differ, carry), sheet.tree("Or", [sheet.gate("And", *pair) for pair in pairs])]


def _ripple(sheet: Sheet, first: list[Pin], second: list[Pin], carry: Pin) -> None:
    """Adds with a sub-circuit, the built-in adder or, if there are few bits, bare gates."""
    style = sheet.rng.choice(["sub-circuit", "built in", "gates"] if len(first) <= 3 else ["sub-circuit", "built in"])
    stage = Sheet("Full Adder", sheet.rng)
    full_adder(stage, 1)
    totals = []
    for a, b in zip(first, second, strict=True):
        if style == "sub-circuit":
            total, carry = sheet.embed(stage, a, b, carry)
        elif style == "built in":
            total, carry = sheet.add("Adder", a, b, carry).outputs
        else:
            total, carry = _add_bits(sheet, a, b, carry)
        totals.append(total)
    sheet.outputs("S", totals)
    sheet.output("Cout", carry)


def _literals(sheet: Sheet, signals: list[Pin]) -> list[tuple[Pin, Pin]]:
    """Each signal inverted, and as it is."""
    return [(sheet.gate("Not", signal), signal) for signal in signals]


def _minterms(sheet: Sheet, signals: list[Pin]) -> list[Pin]:
    """One line for each number that the signals can spell."""
    literals = _literals(sheet, signals)
    numbers = range(2 ** len(signals))
    return [sheet.tree("And", [pair[number >> bit & 1] for bit, pair in enumerate(literals)]) for number in numbers]
