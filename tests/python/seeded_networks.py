"""Small networks with seeded weights, for onnxruntime's quantisers to rewrite."""

import numpy as np
import onnx.parser
from onnx import numpy_helper

VOCABULARY = 200

DECODER = """
decoder (int64[batch, new] input_ids, int64[batch, total] attention_mask,
         int64[batch, new] position_ids, float[batch, 1, past, 64] "past_key_values.0.key",
         float[batch, 1, past, 64] "past_key_values.0.value")
     => (float[batch, new, 200] logits, float[batch, 1, total, 64] "present.0.key",
         float[batch, 1, total, 64] "present.0.value")
    <int64[1] second = {1}, int64[2] middle = {1, 2}, int64[2] outer = {1, 3}, int64 one = {1},
     int64[2] rows = {-1, 64}, float never = {-1e9}> {
  word = Gather(words, input_ids)
  place = Gather(places, position_ids)
  sum = Add(word, place)
  x = LayerNormalization(sum, scale)
  head = Unsqueeze(x, second)
  q = MatMul(head, wq)
  k = MatMul(head, wk)
  v = MatMul(head, wv)
  "present.0.key" = Concat<axis = 2>("past_key_values.0.key", k)
  "present.0.value" = Concat<axis = 2>("past_key_values.0.value", v)
  keys = Transpose<perm = [0, 1, 3, 2]>("present.0.key")
  scores = MatMul(q, keys)
  counts = CumSum<exclusive = 1>(attention_mask, one)
  key_places = Unsqueeze(counts, middle)
  query_places = Unsqueeze(position_ids, outer)
  seen = LessOrEqual(key_places, query_places)
  masked = Where(seen, scores, never)
  shares = Softmax(masked)
  mixed = MatMul(shares, "present.0.value")
  flat = Reshape(mixed, rows)
  projected = Gemm(flat, wo, bias)
  size = Shape(x)
  y = Reshape(projected, size)
  tied = Transpose(words)
  logits = MatMul(y, tied)
}"""

CONVOLUTIONAL = """
convolutional (float[batch, 3, 20, 20] x) => (float[batch, 50] y) {
  a = Conv<pads = [1, 1, 1, 1]>(x, w1, b1)
  b = Relu(a)
  c = MaxPool<kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 1, 1]>(b)
  d = Conv<pads = [1, 1, 1, 1], group = 24>(c, w2)
  e = Relu(d)
  f = Conv(e, w3, b3)
  g = Add(f, c)
  h = Relu(g)
  i = GlobalAveragePool(h)
  j = Flatten(i)
  y = Gemm<transB = 1>(j, w4, b4)
}"""


def _save(path, graph, shapes):
    model = onnx.parser.parse_model('<ir_version: 8, opset_import: ["": 18]>' + graph)
    rng = np.random.default_rng(0)
    for name, shape in shapes.items():
        weights = rng.standard_normal(shape) / np.sqrt(np.prod(shape[1:]))
        model.graph.initializer.append(numpy_helper.from_array(weights.astype(np.float32), name))
    for number, node in enumerate(model.graph.node):
        node.name = f"node{number}"
    onnx.save(model, path)
    return path


def save_decoder(path):
    """One head of attention with a cache, a Gemm, and an output projection tied to the input's."""
    shapes = {"words": (VOCABULARY, 64), "places": (128, 64), "scale": (64,), "bias": (64,)}
    return _save(path, DECODER, shapes | dict.fromkeys(["wq", "wk", "wv", "wo"], (64, 64)))


def save_convolutional(path):
    shapes = {"w1": (24, 3, 3, 3), "w2": (24, 1, 3, 3), "w3": (24, 24, 1, 1), "w4": (50, 24)}
    return _save(path, CONVOLUTIONAL, shapes | {"b1": (24,), "b3": (24,), "b4": (50,)})


def images(seed, batch=16):
    return {"x": np.random.default_rng(seed).standard_normal((batch, 3, 20, 20), np.float32)}
