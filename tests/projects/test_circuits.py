import contextlib
import copy
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from projects import circuits
from projects.circuit_features import bit_widths, circuit_features, wiring_patterns
from projects.circuits import BadCircuit, read_circuit
from projects.netlist import Simulator
from projects.schematic import schematic, thumbnail
from tests.projects.drawings import Drawing, adder_of_halves, counter, decoder, full_adder, nand_adder, saved


def features(data):
    return circuit_features(read_circuit(data))


def functions(data):
    return set(Simulator(read_circuit(data)).functions())


def wiring(data):
    return wiring_patterns(Simulator(read_circuit(data)).netlists)


def test_parts_are_counted_by_kind():
    assert features(full_adder())["parts"] == {"Input": 3, "XorGate": 2, "AndGate": 2, "Output": 2, "OrGate": 1}


@pytest.mark.parametrize("encode", [json.dumps, lambda data: json.dumps(data, indent=2).encode("utf-8-sig")])
def test_text_and_bytes_give_the_same_circuit_as_parsed_json(encode):
    assert read_circuit(encode(full_adder())) == read_circuit(full_adder())


def test_unknown_kinds_are_counted_and_old_names_are_understood():
    sheet = Drawing()
    sheet.part("FlipFlop", sheet.part("FluxCapacitor", bits="8"))
    sheet.place("Text", label="A note\x00")
    sheet.scope |= {"testbenchData": {"groups": []}, "restrictedCircuitElementsUsed": ["AndGate"]}
    assert features(saved(sheet))["parts"] == {"FluxCapacitor": 1, "DflipFlop": 1}
    assert features(saved(sheet))["labels"] == "A note"
    assert bit_widths(read_circuit(saved(sheet))) == [1, 8]


def test_wiring_says_which_kind_feeds_which():
    found = wiring(counter(3))
    assert found["wire Clock > TflipFlop.clockInp"] == 1
    assert found["wire TflipFlop > TflipFlop.clockInp"] == 2
    assert found["wire flipFlop > Output"] == 3


def test_tunnels_of_one_name_are_one_wire():
    sheet = Drawing()
    far = sheet.node(0, 0, 0)
    for node in (sheet.node(0, 0, 0, sheet.part("Clock")), far):
        sheet.place("Tunnel", customData={"nodes": {"inp1": node}, "values": {"identifier": "T"}})
    assert wiring(saved(sheet.outputs(far)))["wire Clock > Output"] == 1


def test_adders_compute_the_same_whatever_their_gates():
    assert len(functions(full_adder())) == 2
    assert functions(nand_adder()) == functions(full_adder())
    assert functions(adder_of_halves()) > functions(full_adder())
    assert not functions(decoder()) & functions(full_adder())


def test_a_multiplexer_computes_as_its_gates_do():
    gates, chip = Drawing(), Drawing()
    low, high, select = gates.inputs(3)
    halves = gates.part("AndGate", low, gates.part("NotGate", select)), gates.part("AndGate", high, select)
    gates.outputs(gates.part("OrGate", *halves))
    low, high, select = chip.inputs(3)
    chip.outputs(chip.part("Multiplexer", low, high, controlSignalInput=select))
    assert functions(saved(chip)) == functions(saved(gates)) != set()


def test_sub_circuits_that_double_at_each_level_are_read_without_unfolding_them():
    sheets = [Drawing(number=0)]
    sheets[0].outputs(sheets[0].part("NotGate", *sheets[0].inputs(1)))
    for number in range(1, 45):
        sheet = Drawing(number=number)
        sheets.append(sheet.outputs(*sheet.use(sheets[-1], *sheet.use(sheets[-1], *sheet.inputs(1)))))
    assert features(saved(*sheets))["parts"]["SubCircuit"] == 88


def test_a_renamed_and_moved_circuit_is_a_copy_and_a_redrawn_or_rewired_one_is_not():
    moved = full_adder(name="Mine", number=9)
    for kind in ("Input", "Output", "XorGate", "AndGate", "OrGate"):
        for part in moved["scopes"][0][kind]:
            part.update(x=part["x"] + 100, label="mine")
    rewired = full_adder()
    rewired["scopes"][0]["allNodes"][0]["connections"].append(1)
    assert features(moved)["fingerprint"] == features(full_adder())["fingerprint"]
    assert len({features(data)["fingerprint"] for data in (full_adder(), full_adder(spacing=70), rewired)}) == 3


def nested(depth):
    return '{"scopes": [], "extra": ' + "[" * depth + "]" * depth + "}"


def chain(length):
    return {"scopes": [{"id": at, "SubCircuit": [{"x": 0, "id": str(at + 1)}]} for at in range(length)]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("not json", "JSON cannot be read"),
        (b"\xff\xfe", "JSON cannot be read"),
        ({"scopes": [], "name": "\ud800"}, "JSON cannot be read"),
        ([1], 'no "scopes"'),
        ({"scopes": 3}, '"scopes" must be a list'),
        ({"scopes": [{"allNodes": [{"connections": [5]}]}]}, "node that does not exist"),
        ({"scopes": [{"AndGate": [{"x": "left"}]}]}, "position must be"),
        ({"scopes": [{"AndGate": [{"x": 1e300}]}]}, "position must be"),
        ({"scopes": [{"AndGate": [{"x": 0, "customData": 7}]}]}, '"customData" must be an object'),
        ({"scopes": [{"id": 1, "SubCircuit": [{"x": 0, "id": "1"}]}]}, "contains itself"),
        (chain(60), "the limit is 50"),
        (nested(40), "nested more than 32"),
        (json.loads(nested(400)), "nested more than 32"),
        (nested(100_000), "JSON cannot be read"),
        ({"scopes": [{}] * 501}, "501 sheets"),
        ({"scopes": [{"AndGate": [{"x": 0}] * 25_001}]}, "25,001 parts"),
        (" " * (circuits.MAX_BYTES + 1), "10,000,001 bytes"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_a_bad_circuit_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadCircuit, match=cause):
        read_circuit(data)


def test_the_schematic_joins_pins_where_the_file_puts_them():
    sheet = Drawing()
    sheet.outputs(sheet.part("Input"))  # at (60, 40) and (120, 80)
    sheet.scope["Output"][0]["direction"] = "UP"
    assert "M80 40L120 90" in thumbnail(read_circuit(saved(sheet)).sheets[0])


def test_a_label_in_the_schematic_stays_text():
    sheet = Drawing()
    sheet.part("Input", label="<script>x</script>")
    drawing = ElementTree.fromstring(schematic(read_circuit(saved(sheet)).sheets[0], {}))
    assert "".join(drawing.itertext()) == "<script>x</script>"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 30) | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["x", "id", "nodes", "inp"]), inner),
    max_leaves=5,
)


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([adder_of_halves(), counter()]), st.lists(st.tuples(st.integers(0, 999), JSON), max_size=4))
def test_a_damaged_file_is_read_and_drawn_or_else_refused(original, damage):
    data = copy.deepcopy(original)
    for at, value in damage:
        spots = list(places(data))
        holder, key = spots[at % len(spots)]
        holder[key] = copy.deepcopy(value)
    with contextlib.suppress(BadCircuit):
        circuit = read_circuit(data)
        assert features(circuit.source) == circuit_features(circuit)
        for sheet in circuit.sheets:
            ElementTree.fromstring(schematic(sheet, {}) or "<empty/>")
