"""Integer convolutions, alone and in the networks that onnxruntime's quantiser writes."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from onnx import TensorProto, helper
from onnxruntime import quantization
from onnxruntime.quantization import QuantFormat, QuantType

import lampo
from lampo.reference import ReferenceEvaluator
from oracle import Constant, make_model, node_model

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def run_without_saturation(model, feeds):
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.x64quantprecision", "1")
    return ort.InferenceSession(model, options).run(None, feeds)[0]


def run_and_list_operators(model, feeds):
    session = lampo.InferenceSession(model, lampo.SessionOptions(enable_profiling=True))
    result = session.run(None, feeds)[0]
    events = json.loads(Path(session.end_profiling()).read_text())
    return result, [event["args"]["op_name"] for event in events if event["cat"] == "Node"]


def random_convolution(seed):
    rng = np.random.default_rng(seed)
    axes = rng.choice([1, 2, 2, 2, 3])
    group, inputs, outputs = [
        (1, rng.integers(1, 40), rng.integers(1, 70)),
        (rng.integers(2, 70), 1, rng.choice([1, 1, 2])),
        (rng.integers(2, 9), rng.integers(1, 9), rng.integers(1, 20)),
    ][seed % 3]
    plain = seed % 2 == 0
    kernel = np.full(axes, 3) if plain else rng.integers(1, 5, axes)
    strides, dilations = rng.integers(1, 2 if plain else 4, (2, axes))
    size = (kernel - 1) * dilations + rng.integers(1, [60, 18, 4][axes - 1], axes)
    attributes = {"group": int(group), "strides": strides, "dilations": dilations}
    attributes |= {"pads": rng.integers(0, 3, 2 * axes)}

    def codes(dtype, shape):
        return rng.integers(0, 256, shape).astype(dtype)

    # These are the pairs of types that onnxruntime has.
    x_type, w_type = [(np.uint8, np.uint8), (np.uint8, np.int8), (np.int8, np.int8)][seed // 6 % 3]
    x = codes(x_type, [rng.integers(1, 3), group * inputs, *size])
    w = codes(w_type, [group * outputs, inputs, *kernel])
    x_zero, w_zero = codes(x_type, ()), codes(w_type, ()) if rng.random() < 0.5 else w_type(0)
    if rng.random() < 0.25 and w_type == np.uint8:
        return node_model("ConvInteger", [x, Constant(w), x_zero, Constant(w_zero)], **attributes)
    w_scale = np.float32(rng.uniform(0.5, 1, [(), (len(w),)][rng.integers(2)]))
    y_scale = np.float32(10 * w[0].size ** 0.5)
    bias = rng.integers(-9999, 9999, len(w), np.int32)
    constants = [np.float32(0.03), x_zero, w, w_scale, w_zero, y_scale, codes(x_type, ()), bias]
    return node_model("QLinearConv", [x, *map(Constant, constants)], **attributes)


@pytest.mark.parametrize("seed", range(108))
def test_an_integer_convolution_equals_the_plain_path_and_onnxruntime(seed):
    model, feeds = random_convolution(seed)
    got, operators = run_and_list_operators(model.SerializeToString(), feeds)
    assert any(op.endswith("QuantizedConv") for op in operators)
    expected = ReferenceEvaluator(model.SerializeToString()).run(None, feeds)[0]
    np.testing.assert_array_equal(got, expected, strict=True)
    # A session that holds 8-bit weights as uint8 does not saturate, so that is how it gets them.
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.INT8:
            shifted = onnx.numpy_helper.to_array(tensor).view(np.uint8) ^ np.uint8(128)
            tensor.CopyFrom(onnx.numpy_helper.from_array(np.asarray(shifted), tensor.name))
    flip = np.uint8(128 if feeds["x0"].dtype == np.int8 else 0)
    feeds["x0"] = feeds["x0"].view(np.uint8) ^ flip
    model.graph.input[0].type.tensor_type.elem_type = TensorProto.UINT8
    theirs = run_without_saturation(model.SerializeToString(), feeds)
    np.testing.assert_array_equal(got, (theirs ^ flip).view(got.dtype))


def float_network(rng):
    """A stem, a residual block, an inverted block with a gate, two branches and a mean."""
    nodes, constants = [], {"low": np.float32(0), "high": np.float32(6)}

    def add(op, *inputs, **attributes):
        name = f"v{len(nodes)}"
        nodes.append(helper.make_node(op, inputs, [name], name=name, **attributes))
        return name

    def conv(x, inputs, outputs, size, group=1, stride=1):
        w = rng.standard_normal([outputs, inputs // group, size, size], np.float32)
        name = f"w{len(nodes)}"
        constants[name] = w * np.float32(2 / w[0].size) ** 0.5
        constants[name + "b"] = rng.standard_normal(outputs, np.float32) / 4
        window = {"pads": [size // 2] * 4, "strides": [stride] * 2}
        return add("Conv", x, name, name + "b", group=group, **window)

    x = add("Relu", conv("x", 3, 16, 5, stride=2))
    x = add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    x = add("Relu", add("Add", x, conv(add("Relu", conv(x, 16, 32, 3)), 32, 16, 3, group=4)))
    y = conv(add("Clip", conv(x, 16, 40, 1), "low", "high"), 40, 40, 3, group=40)
    y = add("Mul", y, add("Sigmoid", y))
    y = add("Mul", y, add("Sigmoid", conv(add("GlobalAveragePool", y), 40, 40, 1)))
    y = add(
        "Concat", add("Add", conv(y, 40, 16, 1), x), add("LeakyRelu", conv(x, 16, 8, 1)), axis=1
    )
    y = add(
        "AveragePool", conv(y, 24, 10, 1), kernel_shape=[3, 3], pads=[1] * 4, count_include_pad=1
    )
    model = make_model(nodes, {"x": random_images(rng)}, [y], constants=constants, opset=17)
    model.graph.output[0].type.tensor_type.elem_type = TensorProto.FLOAT
    return model


def random_images(rng):
    return rng.standard_normal([2, 3, 28, 36], np.float32)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, rng):
        self.batches = iter([{"x": random_images(rng)}])

    def get_next(self):
        return next(self.batches, None)


def assert_mostly_equal(got, expected):
    # A value near a tie may get the next code, and that reaches the pixels round it.
    step = np.ptp(expected) / 200
    assert np.abs(got - expected).max() <= 2 * step
    assert (np.abs(got - expected) > step / 10).mean() < 0.1


@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize("activations", [QuantType.QUInt8, QuantType.QInt8])
@pytest.mark.parametrize("form", [QuantFormat.QDQ, QuantFormat.QOperator])
def test_a_statically_quantised_network_stays_in_codes(form, activations, per_channel):
    rng = np.random.default_rng(per_channel)
    onnx.save(float_network(rng), "float.onnx")
    # With weights of seven bits, onnxruntime saturates on no processor.
    options = {"activation_type": activations, "per_channel": per_channel, "reduce_range": True}
    quantization.quantize_static("float.onnx", "int8.onnx", Calibration(rng), form, **options)
    feeds = {"x": random_images(rng)}
    got, operators = run_and_list_operators("int8.onnx", feeds)
    assert sum(op.endswith("QuantizedConv") for op in operators) == 9
    assert [operators.count(op) for op in ["QuantizeLinear", "DequantizeLinear"]] == [1, 1]
    assert operators.count("Transpose") == 2
    assert_mostly_equal(got, ReferenceEvaluator("int8.onnx").run(None, feeds)[0])
    assert_mostly_equal(got, run_without_saturation("int8.onnx", feeds))


def test_a_dynamically_quantised_network_stays_channels_last():
    rng = np.random.default_rng(0)
    onnx.save(float_network(rng), "float.onnx")
    quantization.quantize_dynamic("float.onnx", "int8.onnx", weight_type=QuantType.QUInt8)
    feeds = {"x": random_images(rng)}
    got, operators = run_and_list_operators("int8.onnx", feeds)
    assert sum(op.endswith("QuantizedConv") for op in operators) == 9
    assert [operators.count(op) for op in ["Transpose", "Cast"]] == [2, 0]
    assert_mostly_equal(got, run_without_saturation("int8.onnx", feeds))
