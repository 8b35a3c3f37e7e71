"""The operators that onnxruntime's quantiser writes agree with it over seeded random attributes."""

import ml_dtypes
import numpy as np
import pytest
from onnx import helper

from oracle import (
    Constant,
    assert_same,
    check_model,
    lampo_runners,
    make_model,
    node_model,
    onnxruntime,
)

SEEDS = range(60)


class Draw:
    """The random choices of one example, whose codes share a type."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.dtype = self.pick(np.uint8, np.int8)
        self.parameter = self.pick(Constant, Constant, np.asarray)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def ints(self, low, high, *shape):
        """From low to high, inclusive."""
        return self.rng.integers(low, high + 1, shape).astype(np.int32)

    def codes(self, *shape):
        limits = ml_dtypes.iinfo(self.dtype)
        return self.ints(int(limits.min), int(limits.max), *shape).astype(self.dtype)

    def coding(self, scale=0.05, optional=False):
        """A scale of about this size, and a zero point, which onnxruntime mostly insists on."""
        scale = self.parameter(np.float32(scale * self.rng.uniform(0.5, 2)))
        zero_point = self.parameter(self.codes())
        return [scale, self.pick(zero_point, zero_point, None) if optional else zero_point]

    def operand(self, *shape, optional=False):
        return [self.codes(*shape), *self.coding(optional=optional)]

    def broadcast_shape(self):
        return [self.pick(size, size, 1) for size in (2, 3, 37)][self.pick(0, 0, 1, 3) :]


def arithmetic(d):
    a, b = (d.operand(*d.broadcast_shape()) for _ in "ab")
    return d.pick("QLinearAdd", "QLinearMul"), [*a, *b, *d.coding(0.2)], {}


def activation(d):
    x = d.operand(3, d.pick(1, 70), optional=True)
    if d.pick(False, True):
        return "QLinearSigmoid", [*x, *d.coding(0.005, optional=True)], {}
    alpha = d.pick(None, 0.3, -1.5)
    return "QLinearLeakyRelu", [*x, *d.coding(optional=True)], {"alpha": alpha}


def where(d):
    condition = d.ints(0, 1, *d.broadcast_shape()).astype(bool)
    x, y = (d.operand(*d.broadcast_shape()) for _ in "xy")
    return "QLinearWhere", [condition, *x, *y, *d.pick(d.coding(), x[1:])], {}


def concat(d):
    axis, coding = d.pick(0, 1, 2, -1), d.coding()
    inputs = list(coding)
    for _ in range(d.pick(1, 2, 4)):
        shape = [2, 3, 5]
        shape[axis] = d.pick(1, 2, 9)
        inputs += [d.codes(*shape), *d.pick(coding, d.coding(), d.coding())]
    return "QLinearConcat", inputs, {"axis": axis}


def softmax(d):
    # onnxruntime takes 1 / y_scale as a whole number, and its int8 results wrap instead of
    # saturating. So these have whole steps, and room for a probability of 1.
    lowest = d.dtype(np.iinfo(d.dtype).min + d.pick(0, 5))
    result = [Constant(np.float32(1 / d.pick(64, 128))), Constant(lowest)]
    inputs = [*d.operand(2, d.pick(2, 5), d.pick(3, 21), optional=True), *result]
    return "QLinearSoftmax", inputs, {"axis": d.pick(None, 0, 1, -1), "opset": d.pick(11, 13, 21)}


def image(d, rank, channels_last):
    spatial, channels = d.ints(3, 7, rank).tolist(), d.pick(1, 3, 18)
    return [2, *spatial, channels] if channels_last else [2, channels, *spatial]


def average_pool(d):
    rank, channels_last = d.pick(1, 2, 2, 3), d.pick(0, 1)
    kernel = d.ints(1, 3, rank).tolist()
    attributes = {
        "kernel_shape": kernel,
        "strides": d.pick(None, [d.pick(1, min(size, 2)) for size in kernel]),
        "channels_last": channels_last,
        "count_include_pad": d.pick(None, 0, 1),
    }
    if d.pick(False, True, True):
        attributes["pads"] = [d.pick(0, size // 2) for size in kernel * 2]
        # Unlike its AveragePool, onnxruntime's QLinear one counts what overhangs the padding.
        attributes["ceil_mode"] = 0 if attributes["count_include_pad"] else d.pick(0, 1)
    else:
        attributes["auto_pad"] = d.pick("VALID", "SAME_UPPER", "SAME_LOWER")
    x = d.operand(*image(d, rank, channels_last))
    return "QLinearAveragePool", [*x, *d.coding()], attributes


def global_average_pool(d):
    channels_last = d.pick(0, 1)
    inputs = [*d.operand(*image(d, d.pick(1, 2, 3), channels_last)), *d.coding()]
    return "QLinearGlobalAveragePool", inputs, {"channels_last": channels_last}


def contrib_model(op, inputs, attributes, outputs=1):
    model, feeds = node_model(op, inputs, outputs=outputs, domain="com.microsoft")
    given = {name: value for name, value in attributes.items() if value is not None}
    model.graph.node[0].attribute.extend(helper.make_attribute(*item) for item in given.items())
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model, feeds


EXAMPLES = [arithmetic, activation, where, concat, softmax, average_pool, global_average_pool]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_codes_are_those_of_onnxruntime(example):
    differing = total = 0
    for seed in SEEDS:
        op, inputs, attributes = example(Draw(seed))
        model, feeds = contrib_model(op, inputs, attributes)
        [expected] = onnxruntime(model, feeds)
        for way, runner in lampo_runners(model):
            [actual] = runner.run(None, feeds)
            label = f"seed {seed}: {op} with {attributes} in {way}"
            assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), label
            distance = np.abs(actual.astype(int) - expected)
            assert distance.max() <= 1, label
            differing, total = differing + distance.sum(), total + distance.size
    # Another order of float32 operations moves only values within about 1e-4 of a tie.
    assert differing <= total / 2000


def test_quantised_embeddings_agree_with_onnxruntime():
    for seed in SEEDS:
        d = Draw(seed)
        batch, tokens, width = d.pick(1, 3), d.pick(1, 6), d.pick(8, 19)
        tables = [d.operand(rows, width) for rows in (10, 7, 2)]
        tables += [[d.codes(width), *d.coding(0.01)] for _ in range(2)]
        segments = d.pick(None, d.ints(0, 1, batch, tokens))
        if segments is None:
            tables[2] = [None] * 3
        codes, scales, zero_points = zip(*tables, strict=True)
        mask = d.pick(None, d.ints(0, 1, batch, tokens))
        inputs = [d.ints(0, 9, batch, tokens), segments, *codes, mask, *scales, *zero_points]
        attributes = {"epsilon": d.pick(None, 0.1)}
        check_model(*contrib_model("QEmbedLayerNormalization", inputs, attributes, outputs=2))


def test_quantising_and_dequantising_agree_with_onnxruntime():
    for seed in SEEDS:
        d = Draw(seed)
        d.dtype = d.pick(np.uint8, np.int8, np.uint16, np.int16, ml_dtypes.uint4, ml_dtypes.int4)
        x, axis = d.rng.standard_normal([2, 3, 4]).astype(np.float32), d.pick(None, 0, 1, -1)
        shape = [] if axis is None else [x.shape[axis]]
        scale = d.rng.uniform(1, 4, shape) / float(ml_dtypes.iinfo(d.dtype).max)
        coding = {"scale": scale.astype(np.float32), "zero_point": d.codes(*shape)}
        nodes = [
            helper.make_node(op, [source, *coding], [result], domain="com.microsoft", axis=axis)
            for op, source, result in [("QuantizeLinear", "x", "q"), ("DequantizeLinear", "q", "y")]
        ]
        model = make_model(nodes, {"x": x}, ["y"], constants=coding)
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        expected = onnxruntime(model, {"x": x})
        for way, runner in lampo_runners(model):
            label = f"seed {seed} in {way}"
            assert_same(runner.run(None, {"x": x}), expected, rtol=0, atol=0, label=label)
