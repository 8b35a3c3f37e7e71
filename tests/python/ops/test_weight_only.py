"""Products by quantised weights, and gathers from them, agree with onnxruntime and stay small."""

import ml_dtypes
import numpy as np
import pytest
from onnx import helper

import lampo
from oracle import Constant, assert_same, check_model, make_model, node_model, onnxruntime

SEEDS = range(100)


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def random_bytes(rng, *shape):
    return rng.integers(0, 256, shape, dtype=np.uint8)


def nbits_example(rng, bits, block, dtype=np.float32):
    k, n = pick(rng, 1, 16, 50, 128, 300), pick(rng, 1, 8, 35)
    blocks = -(-k // block)
    a = rng.standard_normal([*pick(rng, [1], [1, 1], [2, 3], [15]), k]).astype(dtype)
    scales = (rng.uniform(-1, 1, [n, blocks]) / 2**bits / k**0.5).astype(dtype)
    zeros = pick(rng, None, random_bytes(rng, n, -(-blocks * bits // 8)))
    bias = pick(rng, None, rng.standard_normal(n).astype(dtype))
    inputs = [a, random_bytes(rng, n, blocks, block * bits // 8), scales, zeros, None, bias]
    return inputs, {"K": k, "N": n, "bits": bits, "block_size": block}


def contrib_model(op, inputs, constant, **attributes):
    inputs = [Constant(x) if i in constant and x is not None else x for i, x in enumerate(inputs)]
    while inputs[-1] is None:
        inputs.pop()
    return node_model(op, inputs, domain="com.microsoft", **attributes)


def test_matmul_nbits_agrees_with_onnxruntime():
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        bits, dtype = pick(rng, 2, 4, 4, 8), pick(rng, np.float32, np.float32, np.float16)
        inputs, attributes = nbits_example(rng, bits, pick(rng, 16, 32, 64, 128, 256), dtype)
        k, scales = attributes["K"], inputs[2]
        # onnxruntime has these two for 4 bits alone.
        if bits == 4 and rng.random() < 0.3:
            inputs[3] = rng.uniform(0, 15, scales.shape).astype(dtype)
        # With g_idx it ignores packed zero points; a case of the corpus has the two together.
        packed_zeros = inputs[3] is not None and inputs[3].dtype == np.uint8
        if bits == 4 and not packed_zeros and rng.random() < 0.4:
            inputs[4] = rng.permutation(np.arange(k, dtype=np.int32) // attributes["block_size"])
        if rng.random() < 0.3:
            inputs[2:4] = [None if x is None else x.ravel() for x in inputs[2:4]]
        constant = pick(rng, range(1, 6), range(1, 6), [1], [])
        level = pick(rng, None, 0, 1, 2, 3)
        model, feeds = contrib_model(
            "MatMulNBits", inputs, constant, accuracy_level=level, **attributes
        )
        tolerance = 1e-5 if dtype == np.float32 else 2e-3
        check_model(model, feeds, rtol=tolerance, atol=tolerance)


def test_accuracy_level_4_errs_no_more_than_onnxruntimes():
    ours = theirs = 0
    for seed in SEEDS[:40]:
        rng = np.random.default_rng(seed)
        inputs, attributes = nbits_example(rng, pick(rng, 4, 8), pick(rng, 16, 32, 128, 256))
        exact = onnxruntime(*contrib_model("MatMulNBits", inputs, range(1, 6), **attributes))[0]
        model, feeds = contrib_model(
            "MatMulNBits", inputs, range(1, 6), accuracy_level=4, **attributes
        )
        result = lampo.InferenceSession(model).run(None, feeds)[0]
        assert_same([result], [exact], rtol=0, atol=0.02, label=f"seed {seed}")
        ours += np.sum((result - exact) ** 2)
        theirs += np.sum((onnxruntime(model, feeds)[0] - exact) ** 2)
    assert ours <= 1.01 * theirs


def test_gather_block_quantized_agrees_with_onnxruntime():
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        dtype = pick(rng, np.uint8, ml_dtypes.int4, ml_dtypes.uint4)
        shape = [pick(rng, 2, 5, 40) for _ in range(pick(rng, 2, 3))]
        rank, block = len(shape), pick(rng, 16, 32)
        gather, quantize = (int(rng.integers(-rank, rank)) for _ in "gq")
        bits, per_byte, low, high = 4, 1, ml_dtypes.iinfo(dtype).min, ml_dtypes.iinfo(dtype).max
        if dtype == np.uint8:
            gather, quantize, bits = 0, -1, pick(rng, 2, 4, 8)
            per_byte = 8 // bits
        blocks = list(shape)
        blocks[quantize] = -(-shape[quantize] * per_byte // block)
        data, zeros = (
            rng.integers(low, high + 1, size).astype(dtype)
            for size in (shape, [*blocks[:-1], -(-blocks[-1] // per_byte)])
        )
        indices = rng.integers(-shape[gather], shape[gather], pick(rng, [3], [2, 2]))
        scales = rng.standard_normal(blocks).astype(pick(rng, np.float32, np.float16))
        inputs = [
            data,
            indices.astype(pick(rng, np.int32, np.int64)),
            scales,
            pick(rng, None, zeros),
        ]
        attributes = {"gather_axis": gather, "quantize_axis": quantize, "block_size": block}
        check_model(
            *contrib_model("GatherBlockQuantized", inputs, [0, 2, 3], bits=bits, **attributes)
        )


@pytest.mark.parametrize("dtype", [ml_dtypes.int4, np.int8])
def test_a_tied_table_is_kept_packed(dtype):
    rng, rows, width = np.random.default_rng(0), 2048, 256
    codes = rng.integers(-8, 8, [rows, width]).astype(dtype)
    scales = rng.uniform(0, 0.02, [rows, width // 64]).astype(np.float32)
    nodes = [
        helper.make_node("DequantizeLinear", ["codes", "scales"], ["table"], block_size=64),
        helper.make_node("Gather", ["table", "ids"], ["x"]),
        helper.make_node("Transpose", ["table"], ["head"]),
        helper.make_node("MatMul", ["x", "head"], ["y"]),
    ]
    feeds = {"ids": np.array([[5, -1]])}
    model = make_model(nodes, feeds, ["y"], constants={"codes": codes, "scales": scales}, opset=21)
    table = codes.astype(np.float64) * np.repeat(scales, 64, axis=1)
    expected = (table[feeds["ids"]] @ table.T).astype(np.float32)
    check_model(model, feeds, expected=[expected], rtol=1e-5, atol=1e-6)
    # The file's own copy, and one for each of the two readers.
    packed = codes.size * ml_dtypes.iinfo(dtype).bits // 8 + scales.nbytes
    session = lampo.InferenceSession(model)
    assert session.get_memory_usage().weights_bytes == lampo.plan_memory(model).weights_bytes
    assert session.get_memory_usage().weights_bytes <= 3 * packed
    assert_same(session.run(["table"], feeds), [table.astype(np.float32)])
