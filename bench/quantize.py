"""Rewrites models with onnxruntime's quantisers and transformer optimiser, as publishers do."""

import logging
from collections.abc import Iterable
from pathlib import Path

import onnx
from onnx import helper, numpy_helper
from onnxruntime import quantization
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.optimizer import optimize_model

from models import Feeds

BLOCK_SIZE = 32

# Importing the 4-bit quantiser makes every library log each step.
logging.getLogger().setLevel(logging.WARNING)


def dynamically(source: Path, target: Path) -> None:
    """To int8 weights, with activations quantised in each run."""
    # Shape inference knows no com.microsoft operator, so it cannot tell their outputs' type.
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantization.quantize_dynamic(source, target, extra_options=options)


def optimise_bert(source: Path, target: Path, heads: int, width: int) -> None:
    optimised = optimize_model(str(source), "bert", num_heads=heads, hidden_size=width, opt_level=0)
    optimised.save_model_to_file(str(target))


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, samples: Iterable[Feeds]) -> None:
        self.samples = iter(samples)

    def get_next(self) -> Feeds | None:
        return next(self.samples, None)


def statically(source: Path, target: Path, samples: Iterable[Feeds], form: str) -> None:
    """To int8 weights with a scale for each channel. `form` is "QOperator" or "QDQ"."""
    quantization.quant_pre_process(source, target, skip_symbolic_shape=True)  # Folds BatchNorm.
    # The quantiser's advice for x86-64 is unsigned activations with QOperator.
    types = {"QOperator": quantization.QuantType.QUInt8, "QDQ": quantization.QuantType.QInt8}
    quantization.quantize_static(
        onnx.load(target),
        target,
        _Samples(samples),
        quant_format=quantization.QuantFormat[form],
        per_channel=True,
        activation_type=types[form],
    )


def _expose_weights(graph: onnx.GraphProto) -> None:
    """Makes each product with a weight a MatMul of an initializer: the quantiser skips all else."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        attributes = {a.name: helper.get_attribute_value(a) for a in node.attribute}
        if node.op_type == "Transpose" and node.input[0] in weights:  # A tied output projection.
            array = numpy_helper.to_array(weights[node.input[0]]).transpose(attributes.get("perm"))
            graph.initializer.append(numpy_helper.from_array(array, node.output[0]))
        elif node.op_type == "Gemm" and attributes in ({}, {"alpha": 1.0, "beta": 1.0}):
            x, weight, bias = node.input
            product = f"{node.output[0]}_product"
            nodes.append(helper.make_node("MatMul", [x, weight], [product], node.name))
            nodes.append(helper.make_node("Add", [product, bias], node.output, f"{node.name}_bias"))
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)


def to_int4(source: Path, target: Path, accuracy_level: int | None = None) -> None:
    """Every product's weights to symmetric 4-bit blocks. Level 4 allows int8 activations."""
    model = onnx.load(source)
    _expose_weights(model.graph)
    quantizer = MatMulNBitsQuantizer(
        model, block_size=BLOCK_SIZE, is_symmetric=True, accuracy_level=accuracy_level
    )
    quantizer.process()
    model = quantizer.model.model
    weights = {tensor.name for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type in ("MatMul", "Gemm") and node.input[1] in weights:
            raise ValueError(f"{source}: the weights of {node.name} were not quantised")
    onnx.save(model, target)
