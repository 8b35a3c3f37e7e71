"""The groups of nodes that rewrite rules look for, each with random departures from the pattern.

An idiom takes the RandomGraph, a value and its shape, and adds nothing if the shape does not suit.
"""

import math

import numpy as np
from onnx import TensorProto, helper

from random_quantised import quantised_network


def idle_arithmetic(g, x, shape):
    op, neutral = g.pick([("Add", -0.0), ("Sub", 0.0), ("Mul", 1), ("Div", 1), ("Pow", 1)])
    g.add(op, [x, g.constant(np.float32(neutral)) if op == "Pow" else g.about(neutral)], shape)


def idle_node(g, x, shape):
    axis = int(g.rng.integers(len(shape)))
    kind = g.pick(["Cast", "CastLike", "Dropout", "Sum", "Where", "Concat", "Split", "Tile", "Pad"])
    if kind == "Cast":
        g.add(kind, [x], shape, to=TensorProto.FLOAT)
    elif kind == "Dropout":
        g.add(kind, [x], shape)
    elif kind == "Where":
        flags = g.rng.random(shape[-1]) < g.pick([0, 1, 0.5])
        g.add(kind, [g.constant(flags), x, g.add("Neg", [x], shape)], shape)
    elif kind == "Concat":
        g.add(kind, [g.weight([*shape[:axis], 0, *shape[axis + 1 :]]), x], shape, axis=axis)
    elif kind == "Split":
        g.add(kind, [x], shape, axis=axis, num_outputs=1)
    elif kind in ("Tile", "Pad"):
        g.add(kind, [x, g.ints(*([1] if kind == "Tile" else [0, 0]) * len(shape))], shape)
    else:
        g.add(kind, [x, g.add("Abs", [x], shape)], shape)


def expanded_operand(g, x, shape):
    row = g.add("ReduceMax", [x, g.ints(-1)], [*shape[:-1], 1])
    g.either_way("Mul", x, g.add("Expand", [row, g.add("Shape", [x], None)], shape), shape)


def halves(g, x, shape):
    axis = int(g.rng.integers(len(shape)))
    if shape[axis] % 2 == 0:
        half = (*shape[:axis], shape[axis] // 2, *shape[axis + 1 :])
        parts = [f"v{len(g.nodes)}{side}" for side in "ab"]
        g.nodes.append(helper.make_node("Split", [x], parts, axis=axis, num_outputs=2))
        g.shapes |= dict.fromkeys(parts, half)
        g.add("Concat", [parts[1], g.add("Tanh", parts[:1], half)], shape, axis=axis)


def appended_to_an_input(g, x, shape):
    axis = int(g.rng.integers(len(shape)))
    perm = [axis, *(other for other in range(len(shape)) if other != axis)]
    back = np.argsort(perm).tolist()
    turned = [shape[i] for i in back]
    past = g.add("Transpose", [x], turned, perm=back)
    fresh = g.add("Softmax", [past], turned)
    along = g.pick([axis, axis, 0])
    turned[along] *= 2
    present = g.add("Concat", [past, fresh], turned, axis=along)
    g.add("Transpose", [present], [turned[i] for i in perm], perm=perm)


def gated_activation(g, x, shape):
    ending = g.pick(["Mul", "Add", "Div"])
    if ending == "Div":
        shifted = g.either_way("Add", x, g.about(3), shape)
        gate = g.add("Clip", [shifted, g.about(0), g.about(6)], shape)
        g.add("Div", [g.either_way("Mul", x, gate, shape), g.about(6)], shape)
        return
    gate = g.add("Erf", [g.add("Div", [x, g.about(math.sqrt(2))], shape)], shape)
    half = g.either_way("Mul", x, g.about(0.5), shape)
    if ending == "Mul":
        g.either_way("Mul", half, g.either_way("Add", gate, g.about(1), shape), shape)
    else:
        g.either_way("Add", half, g.either_way("Mul", half, gate, shape), shape)


def spelled_out_norm(g, x, shape):
    axis = g.pick([-1, -1, 1]) % len(shape)
    reduced = [*shape[:axis], 1, *shape[axis + 1 :]]
    if g.chance(0.5):
        x = g.add("Sub", [x, g.add("ReduceMean", [x, g.ints(axis)], reduced)], shape)
    squares = g.add(*g.pick([("Mul", [x, x]), ("Pow", [x, g.constant(np.float32(2))])]), shape)
    variance = g.add("ReduceMean", [squares, g.ints(axis)], reduced)
    root = g.add("Sqrt", [g.either_way("Add", variance, g.about(0.1), reduced)], reduced)
    if g.chance(0.5):
        y = g.add("Div", [x, root], shape)
    else:
        y = g.either_way("Mul", x, g.add("Reciprocal", [root], reduced), shape)
    scale_and_shift(g, y, shape, g.pick([axis, axis, len(shape) - 1]))


def scale_and_shift(g, x, shape, axis=None):
    axis = g.pick([1, -1]) % len(shape) if axis is None else axis
    for op in g.pick([["Mul", "Add"], ["Mul", "Add", "Mul"], ["Add"], []]):
        x = g.either_way(op, x, g.weight([shape[axis], *[1] * len(shape[axis + 1 :])]), shape)
    if g.chance(0.5):
        g.unary(x, shape)


def linear_layer(g, x, shape):
    width = shape[-1]
    weight = g.weight([width, width], width**-0.5)
    if g.chance(0.5):
        y = g.add("MatMul", [x, weight], shape)
    else:
        rows = [math.prod(shape[:-1]), width]
        inputs = [g.add("Reshape", [x, g.ints(-1, width)], rows), weight]
        inputs += g.pick([[], [g.weight([width])], inputs[:1]])
        y = g.add("Gemm", inputs, rows, transB=g.pick([0, 1]), beta=g.pick([1.0, 1.0, 0.5]))
        y = g.add("Reshape", [y, g.add("Shape", [x], None)], shape)
    for _ in range(g.pick([0, 1, 2])):
        op, other = g.pick([("Add", x), ("Add", None), ("Mul", g.about(2)), ("Div", g.about(3))])
        y = g.add(op, [y, other or g.weight([width])], shape)
    axis = int(g.rng.integers(len(shape)))
    if g.chance(0.3) and len(shape) > 1:
        last = g.constant(np.int64(-1))
        g.add("Gather", [y, last], shape[:axis] + shape[axis + 1 :], axis=axis)
    elif g.chance(0.4):
        g.cut(y, shape)


def tied_weights(g, x, shape):
    # A weight this large is not transposed by the first round of folding.
    rows, width = math.prod(shape[:-1]), shape[-1]
    if rows > 32 or width < 4:
        return
    wide = 16400 // width + 1
    weight = g.weight([wide, width], wide**-0.5)
    flat = g.add("Reshape", [x, g.ints(-1, width)], [rows, width])
    scores = g.add(g.pick(["MatMul", "Gemm"]), [flat, g.add("Transpose", [weight], None)], None)
    y = g.add("MatMul", [scores, weight], [rows, width])
    table = g.constant(np.linspace(-1, 1, wide * width, dtype=np.float16).reshape(wide, width))
    row = g.add("Gather", [g.add("Cast", [table], None, to=TensorProto.FLOAT), g.ints(rows)], None)
    g.add("Add", [y, row], [rows, width])


def quantized_weights(g, x, shape):
    rows, width = math.prod(shape[:-1]), shape[-1]
    if rows > 32 or width < 4 or g.chance(0.5):
        return
    # A table this large is not dequantised by the first round of folding.
    wide, block = 16400 // width + 1, g.pick([16, 32, 24])
    codes = g.constant(g.rng.integers(-8, 8, [wide, width], dtype=np.int8))
    scales = g.weight([-(-wide // block), width], wide**-0.5 / 4)
    table = g.add("DequantizeLinear", [codes, scales], None, axis=0, block_size=block)
    flat = g.add("Reshape", [x, g.ints(-1, width)], [rows, width])
    packed = g.constant(g.rng.integers(0, 256, [wide, -(-width // 16), 8], dtype=np.uint8))
    inputs = [flat, packed, g.weight([wide, -(-width // 16)], width**-0.5 / 4)]
    y = g.add("MatMulNBits", inputs, None, domain="com.microsoft", K=width, N=wide, block_size=16)
    y = g.add(g.pick(["MatMul", "Gemm"]), [y, table], [rows, width])
    g.add("Add", [y, g.add("Gather", [table, g.ints(rows)], None)], [rows, width])


def attention(g, x, shape):
    if len(shape) < 2 or shape[-2] > 16 or math.prod(shape[:-1]) > 128:
        return
    scores_shape, rank = [*shape[:-1], shape[-2]], len(shape)
    queries = g.add("Tanh", [x], shape)
    swap = [*range(rank - 2), rank - 1, rank - 2]
    keys = g.add("Transpose", [queries], [shape[axis] for axis in swap], perm=swap)
    scores = g.add("MatMul", [queries, keys], scores_shape)
    for _ in range(g.pick([0, 1, 2, 3])):
        mask_shape = [g.pick([1, size]) for size in scores_shape][g.pick([0, 1]) :]
        kind = g.pick(["Add", "Add", "Where", "Div"])
        if kind == "Where":
            branches = g.pick([[scores, g.about(-9)], [g.about(-9), scores]])
            condition = g.constant(g.rng.random(mask_shape) < 0.5)
            scores = g.add(kind, [condition, *branches], scores_shape)
        elif kind == "Add":
            scores = g.either_way(kind, scores, g.weight(mask_shape), scores_shape)
        else:
            scores = g.add(kind, [scores, g.about(2)], scores_shape)
    weights = g.add("Softmax", [scores], scores_shape, axis=g.pick([-1, -1, -1, -2]))
    g.add("MatMul", [weights, x], shape)


def shuffle(g, x, shape):
    if len(shape) not in (2, 3, 4) or shape[1] % 2 != 0:
        return
    apart = [shape[0], 2, shape[1] // 2, *shape[2:]]
    perm = g.pick([[0, 2, 1], [0, 2, 1], [1, 0, 2]]) + list(range(3, len(apart)))
    y = g.add("Reshape", [x, g.ints(*apart)], apart)
    y = g.add("Transpose", [y], [apart[axis] for axis in perm], perm=perm)
    g.add("Reshape", [y, g.add("Shape", [x], None)], shape)


def transpose_of_merged_axes(g, x, shape):
    if len(shape) < 3:
        return
    merged = [math.prod(shape[:-2]), *shape[-2:]]
    y = g.add("Reshape", [x, g.ints(-1, *shape[-2:])], merged)
    y = g.add("Transpose", [y], [merged[0], shape[-1], shape[-2]], perm=[0, 2, 1])
    swapped = [*shape[:-2], shape[-1], shape[-2]]
    g.add("Reshape", [y, g.ints(*swapped)], swapped)


def padded(g, x, shape):
    mode = g.pick(["constant", "constant", "edge", "reflect"])
    pads = [0, 0, *(g.pick([0, 1]) if size > 1 else 0 for size in shape[2:])]
    after = pads if g.chance(0.7) else [0] * len(shape)
    result = [sum(sizes) for sizes in zip(shape, pads, after, strict=True)]
    g.conv(g.add("Pad", [x, g.ints(*pads, *after), g.about(0)], result, mode=mode), result)


def resized(g, x, shape):
    scales = [1, 1, *(g.pick([1, 2, 1.5]) for _ in shape[2:])]
    result = [int(size * scale) for size, scale in zip(shape, scales, strict=True)]
    inputs = g.pick([[g.constant(np.float32(scales))], ["", g.ints(*result)]])
    g.conv(g.add("Resize", [x, "", *inputs], result, mode=g.pick(["nearest", "linear"])), result)


def upsampled(g, x, shape):
    strides = [g.pick([1, 2]) for _ in shape[2:]]
    kernel = [g.pick([2, 2, 3, 4]) for _ in strides]
    pads = [g.pick([0, 1]) if taps > 2 else 0 for taps in kernel]
    sizes = (np.array(shape[2:]) - 1) * strides + kernel - 2 * np.array(pads)
    weight = g.weight([shape[1], 2, *kernel], (4 * shape[1]) ** -0.5)
    inputs = [x, weight, *g.pick([[], [g.weight([2])]])]
    g.add("ConvTranspose", inputs, [shape[0], 2, *sizes], strides=strides, pads=pads * 2)


def group_norm(g, x, shape):
    groups = g.pick([count for count in (1, 2, 4) if shape[1] % count == 0])
    kind = g.pick(["instance", "group", "view"])
    weights = [g.weight([groups if kind == "view" else shape[1]]) for _ in range(2)]
    if kind == "group":
        y = g.add("GroupNormalization", [x, *weights], shape, num_groups=groups, epsilon=0.1)
    elif kind == "instance":
        y = g.add("InstanceNormalization", [x, *weights], shape, epsilon=0.1)
    else:
        rows = [shape[0], groups, math.prod(shape[1:]) // groups]
        y = g.add("Reshape", [x, g.ints(0, groups, -1)], rows)
        y = g.add("InstanceNormalization", [y, *weights], rows, epsilon=0.1)
        y = g.add("Reshape", [y, g.add("Shape", [x], None)], shape)
    scale_and_shift(g, y, shape)


def after_a_convolution(g, x, shape):
    image = g.conv(x, shape)
    if image is None:
        return
    shape = g.shapes[image]
    if g.chance(0.4):
        g.pick([g.pool, g.reduce, g.reduce, g.norm])(image, shape)
    elif g.chance(0.15) and shape == g.shapes[x]:
        g.either_way("Add", x, image, shape)
    else:
        followers = [padded, resized, upsampled, group_norm, group_norm, shuffle, halves]
        g.pick([*followers, scale_and_shift, spelled_out_norm])(g, image, shape)


def fused_by_onnxruntime(g, x, shape):
    def add(op, inputs, **attributes):
        return g.add(op, inputs, shape, domain="com.microsoft", **attributes)

    if len(shape) in (3, 4) and g.chance(0.3):
        filters = g.weight([shape[1], shape[1], *[1] * (len(shape) - 2)], shape[1] ** -0.5)
        add("FusedConv", [x, filters, "", g.pick(["", x])], activation=g.pick(["Relu", "Tanh"]))
        return
    width = shape[-1]
    weight = g.weight([width, width], width**-0.5)
    y = add("FusedMatMul", [x, weight], transB=g.pick([0, 1]), alpha=g.pick([1.0, 1.0, 0.5]))
    if len(shape) in (2, 3) and g.chance(0.6):
        op = g.pick(["SkipLayerNormalization", "SkipSimplifiedLayerNormalization"])
        add(op, [*g.pick([[x, y], [y, x]]), g.weight([width]), g.weight([width])], epsilon=0.1)
    elif g.chance(0.5):
        add(g.pick(["BiasGelu", "FastGelu"]), [y, g.weight([width])])
    else:
        add(g.pick(["Gelu", "QuickGelu"]), [y])


def quantised_by_onnxruntime(g, _x, _shape):
    # It starts from the graph's input, since the least change to a value could change its code.
    # No sum, product or mean of the first steps lies near a tie between the second ones.
    shape = g.shapes["x"]
    zero_point = g.constant(g.pick([np.uint8(120), np.int8(-3)]))
    before, after = ([g.constant(np.float32(step)), zero_point] for step in (1 / 16, 67 / 1024))

    def add(op, inputs, result=None, **attributes):
        return g.add(op, inputs, result, domain="com.microsoft", **attributes)

    x = [add("QuantizeLinear", ["x", *before]), *before]
    images = ["AveragePool", "GlobalAveragePool"] if len(shape) > 2 else []
    op = g.pick(["Add", "Mul", "Sigmoid", "LeakyRelu", "Softmax", "Where", "Concat", *images])
    inputs, attributes = [*x, *after], {}
    if op in ("Add", "Mul"):
        inputs = [*x, *inputs]
    elif op == "Where":
        inputs = [g.constant(g.normal(shape[-1:]) > 0), *x, x[0], *after, *after]
    elif op == "Concat":
        inputs, attributes, shape = [*after, *x, *x], {"axis": 0}, [2 * shape[0], *shape[1:]]
    elif op == "LeakyRelu":
        attributes = {"alpha": 0.25}
    elif op == "Softmax":
        attributes = {"opset": g.pick([11, 13]), "axis": g.pick([0, -1])}
    elif op == "AveragePool":
        window = {"kernel_shape": [3] * (len(shape) - 2), "auto_pad": "SAME_UPPER"}
        attributes = window | {"channels_last": g.pick([0, 1])}
    elif op == "GlobalAveragePool":
        shape = [*shape[:2], *[1] * (len(shape) - 2)]
    add("DequantizeLinear", [add(f"QLinear{op}", inputs, **attributes), *after], shape)


def integer_product(g, _x, _shape):
    # The graph's input has the same codes in every session, where a computed value might not.
    x, shape = "x", g.shapes["x"]
    width, kind = shape[-1], g.pick(["MatMulInteger", "Dynamic", "ToFloat", "MatMul", "Gemm"])
    # A weight this large is not dequantised by the first round of folding.
    columns = 16400 // width + 1 if kind in ("MatMul", "Gemm") else width
    weight = g.constant(g.rng.integers(-128, 128, [width, columns], np.int8))
    scale = g.constant(np.float32(2.0 ** g.rng.integers(-9, -6, g.pick([[], [columns]]))))
    if kind in ("MatMul", "Gemm"):
        coding = [g.constant(np.float32(1 / 32)), g.constant(np.uint8(120))]

        def requantized(value):
            codes = g.add("QuantizeLinear", [value, *coding], None)
            return g.add("DequantizeLinear", [codes, *coding], None)

        # With powers of two for scales, the sums of floats are exact too.
        rows = requantized(g.add("Reshape", [x, g.ints(-1, width)], None))
        y = requantized(g.add(kind, [rows, g.add("DequantizeLinear", [weight, scale], None)], None))
        square = requantized(g.add("Transpose", [rows], None))
        if math.prod(shape[:-1]) <= 16:
            y = requantized(g.add("MatMul", [square, y], None))
        means = g.add("ReduceMean", [y, g.ints(0)], None)
        g.add("Slice", [means, g.ints(0), g.ints(8), g.ints(1)], [1, 8])
        return
    codes, x_scale, zero = (f"v{len(g.nodes)}{part}" for part in "abc")
    g.nodes.append(helper.make_node("DynamicQuantizeLinear", [x], [codes, x_scale, zero]))
    if kind == "Dynamic":
        y = g.add("DynamicQuantizeMatMul", [x, weight, scale], shape, domain="com.microsoft")
    elif kind == "ToFloat":
        inputs = [codes, weight, x_scale, scale, zero]
        y = g.add("MatMulIntegerToFloat", inputs, shape, domain="com.microsoft")
    else:
        sums = g.add("Cast", [g.add(kind, [codes, weight, zero], None)], None, to=TensorProto.FLOAT)
        y = g.either_way("Mul", sums, g.either_way("Mul", x_scale, scale, None), shape)
    g.unary(g.either_way("Add", y, g.pick([x, g.weight([width])]), shape), shape)


IDIOMS = [idle_arithmetic, idle_node, idle_node, expanded_operand, halves, gated_activation]
IDIOMS += [quantized_weights]
IDIOMS += [appended_to_an_input]
IDIOMS += [spelled_out_norm, scale_and_shift, linear_layer, linear_layer, tied_weights, attention]
IDIOMS += [shuffle, transpose_of_merged_axes, fused_by_onnxruntime, *[after_a_convolution] * 6]
IDIOMS += [quantised_by_onnxruntime]
IDIOMS += [quantised_network]
IDIOMS += [integer_product]
