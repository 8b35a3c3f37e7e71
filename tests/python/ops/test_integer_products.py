"""Products of 8-bit matrices agree with onnxruntime, and with NumPy where that saturates."""

import numpy as np
import pytest
from onnx import TensorProto, helper

import lampo
from oracle import Constant, check_model, make_model, node_model, onnxruntime

SEEDS = range(60)
# onnxruntime has no kernel for int8 by uint8.
TYPE_PAIRS = [(np.uint8, np.int8), (np.uint8, np.uint8), (np.int8, np.int8)]


class Draw:
    """The random choices of one example."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def maybe(self, value):
        return self.pick(value, None)

    def fixed(self, array):
        return self.pick(array, Constant(array), Constant(array))

    def floats(self, *shape):
        return self.rng.standard_normal(shape).astype(np.float32)

    def scales(self, *shape):
        return np.asarray(self.rng.uniform(0.002, 0.01, shape), np.float32)

    def codes(self, dtype, *shape, reach=128):
        """With a reach of 64, no two products add up to more than onnxruntime's int16 holds."""
        middle = 128 if dtype == np.uint8 else 0
        return np.asarray(self.rng.integers(middle - reach, middle + reach, shape), dtype)

    def weight(self, dtype, *shape):
        return self.fixed(self.codes(dtype, *shape, reach=64))

    def columns(self, dtype, count, batch=()):
        """Scales and zero points."""
        shape = self.pick([], [*batch, 1, count] if batch else [count])
        return self.fixed(self.scales(*shape)), self.fixed(self.codes(dtype, *shape, reach=9))

    def sizes(self):
        return self.pick(1, 3, 13), self.pick(1, 6, 37), self.pick(1, 5, 50)


def dynamic_quantize_matmul(d):
    (m, k, n), b_type = d.sizes(), d.pick(np.int8, np.uint8)
    batch = d.pick([], [], [2])
    scale, zero = d.columns(b_type, n, batch)
    a, b = d.floats(*d.pick([], [2]), m, k), d.weight(b_type, *batch, k, n)
    return "DynamicQuantizeMatMul", [a, b, scale, d.maybe(zero), d.maybe(d.fixed(d.floats(n)))], {}


def matmul_integer_to_float(d):
    (m, k, n), (a_type, b_type) = d.sizes(), d.pick(*TYPE_PAIRS)
    batch = d.pick([], [], [2])
    scale, zero = d.columns(b_type, n, batch)
    inputs = [d.codes(a_type, *d.pick([], [2]), m, k), d.weight(b_type, *batch, k, n)]
    inputs += d.pick([d.scales(), scale], [d.scales(1), scale], [scale, d.scales()])
    inputs += [d.maybe(d.codes(a_type)), d.maybe(zero), d.maybe(d.fixed(d.floats(n)))]
    return "MatMulIntegerToFloat", inputs, {}


def qgemm(d):
    (m, k, n), (a_type, b_type) = d.sizes(), d.pick(*TYPE_PAIRS)
    swap_a, swap_b = d.pick(0, 1), d.pick(0, 1)
    inputs = [d.codes(a_type, *((k, m) if swap_a else (m, k))), d.scales(), d.codes(a_type)]
    inputs += [d.weight(b_type, *((n, k) if swap_b else (k, n))), *d.columns(b_type, n)]
    addend = d.rng.integers(-5000, 5000, d.pick([], [n], [1, n], [m, 1], [m, n]))
    inputs += [d.maybe(d.fixed(np.asarray(addend, np.int32)))]
    inputs += d.pick([], [np.asarray(3 * d.scales()), d.codes(a_type, reach=30)])
    return "QGemm", inputs, {"transA": swap_a, "transB": swap_b, "alpha": d.pick(None, 0.5, 1.7)}


def qattention(d):
    batch, heads, tokens, size = d.pick(1, 2), d.pick(1, 3), d.pick(1, 4, 19), d.pick(4, 16)
    past, w_type, columns = d.pick(None, None, 3), d.pick(np.int8, np.uint8), 3 * heads * size
    keys = tokens + (past or 0)
    flags = d.rng.integers(0, 2, [batch, keys], np.int32)
    flags[:, 0] = 1
    scale, zero = d.columns(w_type, columns)
    inputs = [d.codes(np.uint8, batch, tokens, 10), d.weight(w_type, 10, columns)]
    inputs += [d.fixed(d.floats(columns)), d.scales(), scale]
    inputs += [d.pick(None, flags, d.rng.integers(1, keys + 1, batch, np.int32))]
    inputs += [d.maybe(d.codes(np.uint8, reach=20)), zero]
    inputs += [None if past is None else d.floats(2, batch, heads, past, size)]
    attributes = {"num_heads": heads, "unidirectional": d.pick(0, 1), "scale": d.maybe(0.2)}
    attributes |= {"mask_filter_value": d.maybe(-3.0), "outputs": 1 if past is None else 2}
    return "QAttention", inputs, attributes


@pytest.mark.parametrize(
    "example", [dynamic_quantize_matmul, matmul_integer_to_float, qgemm, qattention]
)
def test_the_operator_agrees_with_onnxruntime(example):
    for seed in SEEDS:
        op, inputs, attributes = example(Draw(seed))
        while inputs[-1] is None:
            inputs.pop()
        model, feeds = node_model(op, inputs, domain="com.microsoft", **attributes)
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        try:
            check_model(model, feeds)
        except Exception as error:
            raise AssertionError(f"seed {seed}: {op} with {attributes}") from error


def test_a_quantised_lstm_agrees_with_onnxruntime():
    differences = []
    for seed in SEEDS:
        d = Draw(seed)
        steps, batch, inputs, size = d.pick(1, 6), d.pick(1, 3, 9), d.pick(2, 70), d.pick(1, 5, 20)
        direction, w_type = d.pick("forward", "reverse", "bidirectional"), d.pick(np.int8, np.uint8)
        ways = 2 if direction == "bidirectional" else 1
        given = [d.floats(steps, batch, inputs)]
        given += [d.weight(w_type, ways, depth, 4 * size) for depth in (inputs, size)]
        lengths = d.rng.integers(1, steps + 1, batch, np.int32)
        lengths[0] = steps
        padded = d.pick(False, False, True)
        given += [d.maybe(d.fixed(d.floats(ways, 8 * size))), lengths if padded else None]
        given += [d.maybe(d.floats(ways, batch, size) / 3) for _ in "hc"]
        given += [d.maybe(d.floats(ways, 3 * size) / 3)]
        for _ in "WR":
            # onnxruntime takes no zero points that differ between columns.
            shape = d.pick([ways], [ways, 4 * size])
            zero = 0 if w_type == np.int8 else d.rng.integers(120, 136)
            given += [d.fixed(d.scales(*shape) / 2), d.fixed(np.full(shape, zero, w_type))]
        attributes = {"direction": direction, "hidden_size": size, "input_forget": d.pick(0, 1)}
        attributes |= {"clip": d.maybe(30.0), "domain": "com.microsoft", "outputs": 3}
        model, feeds = node_model("DynamicQuantizeLSTM", given, **attributes)
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        expected = onnxruntime(model, feeds)
        # A state next to a tie may get another code, and padding gives the states another range.
        check_model(model, feeds, expected=expected, atol=2e-2)
        if not padded:
            (y,) = lampo.InferenceSession(model).run(["y0"], feeds)
            differences.append(np.abs(y - expected[0]).max())
    assert np.quantile(differences, 0.9) < 1e-5


@pytest.mark.parametrize("a_type", [np.uint8, np.int8])
@pytest.mark.parametrize("b_type", [np.uint8, np.int8])
def test_sums_of_codes_over_the_whole_range_are_exact(a_type, b_type):
    for seed in range(8):
        d = Draw(seed)
        m, k, n = d.pick(1, 5, 150), d.pick(7, 1100), d.pick(3, 200)
        a, b = d.codes(a_type, m, k), d.codes(b_type, k, n, reach=d.pick(66, 128))
        a_zero, b_zero = d.codes(a_type, *d.pick([], [m, 1])), d.codes(b_type, *d.pick([], [n]))
        expected = (a.astype(np.float64) - a_zero) @ (b.astype(np.float64) - b_zero)
        model, feeds = node_model("MatMulInteger", [a, d.fixed(b), a_zero, d.fixed(b_zero)])
        check_model(model, feeds, expected=[expected.astype(np.int32)])


def test_a_weight_that_is_quantised_in_the_graph_is_multiplied_as_integers():
    d = Draw(0)
    node = helper.make_node
    nodes = [
        node("QuantizeLinear", ["x", "x_scale", "x_zero"], ["x_codes"]),
        node("DequantizeLinear", ["x_codes", "x_scale", "x_zero"], ["left"]),
        node("QuantizeLinear", ["w", "w_scale"], ["codes"], axis=0, output_dtype=TensorProto.INT8),
        node("DequantizeLinear", ["codes", "w_scale"], ["weight"], axis=0),
        node("Transpose", ["weight"], ["right"]),
        node("MatMul", ["left", "right"], ["y"]),
    ]
    constants = {"x_scale": np.float32(0.03), "x_zero": np.uint8(120)}
    constants |= {"w": d.floats(300, 260) / 8, "w_scale": d.scales(300)}
    feeds = {"x": d.floats(2, 5, 260)}
    model = make_model(nodes, feeds, ["y"], constants=constants, opset=21)
    check_model(model, feeds, expected=onnxruntime(model, feeds), atol=1e-4)
    assert lampo._core.tally_rules(model.SerializeToString())["IntegerLinear from MatMul"] == 1
