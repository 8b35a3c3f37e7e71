"""The idioms of quantised convolutional networks, for RandomGraph.

The least change to a value could change its code. So they start from the graph's input, and every
scale is a power of two, which makes each sum exact in any order.
"""

import numpy as np
from onnx import TensorProto


class Chain:
    """A tensor of codes that keeps the shape of the graph's input as layers are added."""

    def __init__(self, g):
        self.g, self.shape = g, g.shapes["x"]
        self.axes = len(self.shape) - 2
        self.dtype = g.pick([np.uint8, np.int8])
        self.quantise("x")

    def new_coding(self):
        g = self.g
        zero_point = self.dtype(np.iinfo(self.dtype).min + g.pick([100, 128]))
        return [g.constant(np.float32(g.pick([1 / 8, 1 / 16]))), g.constant(zero_point)]

    def quantise(self, value):
        self.coding = self.new_coding()
        self.codes = self.g.add("QuantizeLinear", [value, *self.coding], None)

    def values(self):
        return self.g.add("DequantizeLinear", [self.codes, *self.coding], self.shape)

    def filter(self):
        """The codes, scale and zero point of a filter, and the attributes to use it with."""
        g, channels = self.g, self.shape[1]
        group, size = g.pick([1, channels]), g.pick([1, 3])
        codes = g.rng.integers(-128, 128, [channels, channels // group, *[size] * self.axes])
        scale = 2.0 ** g.rng.integers(-10, -7, g.pick([(), (channels,)]))
        arrays = [
            codes.astype(np.int8),
            np.float32(scale),
            np.full_like(scale, g.pick([0, 3]), "i1"),
        ]
        return [*map(g.constant, arrays)], {"group": group, "pads": [size // 2] * 2 * self.axes}

    def per_channel(self):
        steps = self.g.rng.integers(-8, 8, [self.shape[1], *[1] * self.axes])
        return self.g.constant(np.float32(steps / 4))

    def float_convolution(self, x):
        g = self.g
        weights, attributes = self.filter()
        y = g.add("DequantizeLinear", weights, None, axis=0)
        y = g.add("Conv", [x, y], self.shape, **attributes)
        for op, other in [("Mul", self.per_channel()), ("Add", self.per_channel()), ("Add", x)]:
            y = g.either_way(op, y, other, self.shape) if g.chance(0.25) else y
        return g.add("Relu", [y], self.shape) if g.chance(0.3) else y

    def convolution(self):
        if self.g.chance(0.7):
            return self.quantise(self.float_convolution(self.values()))
        weights, attributes = self.filter()
        inputs, self.coding = [self.codes, *self.coding, *weights], self.new_coding()
        self.codes = self.g.add("QLinearConv", inputs + self.coding, None, **attributes)
        return None

    def residual_block(self):
        skipped = self.values()
        self.convolution()
        op = self.g.pick(["Add", "Add", "Sub", "Mul"])
        self.quantise(self.g.either_way(op, self.values(), skipped, self.shape))

    def activation(self):
        op = self.g.pick(["Sigmoid", "Relu", "Identity"])
        self.quantise(self.g.add(op, [self.values()], self.shape))

    def pooling(self):
        g = self.g
        window = {"kernel_shape": [2] * self.axes, "pads": [1] * self.axes + [0] * self.axes}
        op = g.pick(["MaxPool", "AveragePool", None])
        if op is None:
            self.codes = g.add("MaxPool", [self.codes], None, **window)
        else:
            window |= {"count_include_pad": 1} if op == "AveragePool" else {}
            self.quantise(g.add(op, [self.values()], self.shape, **window))

    def concatenation(self):
        g, first = self.g, self.values()
        self.activation()
        self.quantise(g.add("Concat", [first, self.values()], None, axis=0))
        doubled = g.add("DequantizeLinear", [self.codes, *self.coding], None)
        self.quantise(g.add("Slice", [doubled, *map(g.ints, [1, self.shape[0] + 1])], self.shape))

    def dynamic_convolution(self):
        g, x = self.g, self.float_convolution(self.values())
        codes = g.add("DynamicQuantizeLinear", [x], None)
        g.nodes[-1].output.extend([f"{codes}scale", f"{codes}zero"])
        (weights, _, zero_point), attributes = self.filter()
        sums = g.add(
            "ConvInteger", [codes, weights, f"{codes}zero", zero_point], None, **attributes
        )
        unit = g.add("Mul", [f"{codes}scale", g.about(1 / 256)], None)
        y = g.add("Mul", [g.add("Cast", [sums], None, to=TensorProto.FLOAT), unit], self.shape)
        g.add("Add", [y, self.per_channel()], self.shape)


def quantised_network(g, _x, _shape):
    if len(g.shapes["x"]) < 3:
        return
    chain = Chain(g)
    chain.convolution()
    layers = [chain.residual_block, chain.activation, chain.pooling, chain.concatenation]
    for _ in range(g.pick([1, 2])):
        g.pick([*layers, chain.pooling])()
    g.pick([chain.values, chain.values, chain.dynamic_convolution])()
