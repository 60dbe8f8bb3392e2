"""Small circuits in CircuitVerse's saved form, drawn for the tests."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile


class Drawing:
    def __init__(self, name="Main", number=1, *, spacing=60):
        self.scope = {"id": number, "name": name, "allNodes": []}
        self.spacing = spacing
        self.count = 0

    def node(self, x, y, kind, source=None, bits=1):
        nodes = self.scope["allNodes"]
        nodes.append({"x": x, "y": y, "type": kind, "bitWidth": bits, "connections": []})
        if source is not None:
            nodes[-1]["connections"].append(source)
            nodes[source]["connections"].append(len(nodes) - 1)
        return len(nodes) - 1

    def place(self, kind, **fields):
        self.count += 1
        element = {"x": self.count * self.spacing, "y": self.count % 3 * 40, "objectType": kind, "direction": "RIGHT"}
        self.scope.setdefault(kind, []).append(element | fields)

    def part(self, kind, *sources, label="", bits=1, **named):
        """Adds a part fed by those nodes, and gives its output node."""
        pins = {name: self.node(-10, 10, 0, source, bits) for name, source in named.items()}
        if sources:
            pins["inp"] = [self.node(-10, 10 * row, 0, source, bits) for row, source in enumerate(sources)]
        if kind != "Output":
            pins["output1"] = self.node(20, 0, 1, bits=bits)
        self.place(kind, label=label, customData={"nodes": pins})
        return pins.get("output1")

    def inputs(self, count):
        return [self.part("Input") for _ in range(count)]

    def outputs(self, *sources):
        for source in sources:
            self.part("Output", source)
        return self

    def use(self, other, *sources):
        inputs = [self.node(0, 20 * row, 0, source) for row, source in enumerate(sources)]
        outputs = [self.node(100, 20 * row, 1) for row in range(len(other.scope.get("Output", [])))]
        self.place("SubCircuit", id=str(other.scope["id"]), inputNodes=inputs, outputNodes=outputs)
        return outputs


def saved(*drawings):
    return {"name": "Untitled", "focussedCircuit": drawings[-1].scope["id"], "scopes": [one.scope for one in drawings]}


def full_adder(**layout):
    sheet = Drawing(**layout)
    a, b, carry = sheet.inputs(3)
    half = sheet.part("XorGate", a, b)
    carried = sheet.part("OrGate", sheet.part("AndGate", a, b), sheet.part("AndGate", half, carry))
    return saved(sheet.outputs(sheet.part("XorGate", half, carry), carried))


def nand_adder():
    sheet = Drawing()

    def half(x, y):
        both = sheet.part("NandGate", x, y)
        return sheet.part("NandGate", sheet.part("NandGate", x, both), sheet.part("NandGate", y, both)), both

    carry, a, b = sheet.inputs(3)
    partial, first = half(a, b)
    total, second = half(partial, carry)
    return saved(sheet.outputs(total, sheet.part("NandGate", first, second)))


def adder_of_halves():
    half, sheet = Drawing("Half adder", 2), Drawing()
    x, y = half.inputs(2)
    half.outputs(half.part("XorGate", x, y), half.part("AndGate", x, y))
    a, b, carry = sheet.inputs(3)
    partial, first = sheet.use(half, a, b)
    total, second = sheet.use(half, partial, carry)
    return saved(half, sheet.outputs(total, sheet.part("OrGate", first, second)))


def counter(bits=3, kind="TflipFlop", **layout):
    sheet = Drawing(**layout)
    tick, high = sheet.part("Clock"), sheet.part("Power")
    for _ in range(bits):
        tick = sheet.part(kind, clockInp=tick, dInp=high)
        sheet.outputs(tick)
    return saved(sheet)


def decoder():
    sheet = Drawing()
    a, b = [(line, sheet.part("NotGate", line)) for line in sheet.inputs(2)]
    return saved(sheet.outputs(*(sheet.part("AndGate", x, y) for x in a for y in b)))


def public(ref, name="", **fields):
    """A public project's record."""
    return {"id": ref, "access": "public", "name": name, **fields}


def upload(circuit):
    return SimpleUploadedFile("circuit.cv", json.dumps(circuit).encode())
