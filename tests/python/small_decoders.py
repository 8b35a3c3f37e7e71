"""Small seeded decoders, one for each way in which exporters write a key-value cache."""

import numpy as np
import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper

VOCABULARY, POSITIONS, LAYERS, HEADS, SIZE = 50, 48, 2, 4, 16
WIDTH = HEADS * SIZE
FORMS = ["concat", "shared_heads", "merged", "standard", "multi_head", "group_query", "projected"]
FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64


class _Decoder:
    def __init__(self, form):
        self.form, self.rng = form, np.random.default_rng(0)
        self.nodes, self.weights, self.count = [], [], 0
        self.key_heads = 2 if form in ("shared_heads", "standard", "group_query") else HEADS

    def constant(self, value):
        self.weights.append(numpy_helper.from_array(np.asarray(value), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def weight(self, *shape):
        return self.constant(self.rng.normal(0, 0.25, shape).astype(np.float32))

    def add(self, op, *inputs, also=(), name=None, **attributes):
        self.count += 1
        inputs = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        outputs = [name or f"v{self.count}", *also]
        self.nodes.append(helper.make_node(op, inputs, outputs, **attributes))
        return outputs[0]

    def by_head(self, x, heads):
        return self.add("Transpose", self.add("Reshape", x, [0, 0, heads, SIZE]), perm=[0, 2, 1, 3])

    def length(self, name):
        return self.add("Gather", self.add("Shape", name), 1)

    def causal_mask(self):
        total = self.length("attention_mask")
        queries = self.add("Range", self.add("Sub", total, self.length("input_ids")), total, 1)
        keys = self.add("Range", 0, total, 1)
        ahead = self.add("Less", self.add("Unsqueeze", queries, [1]), keys)
        return self.add("Where", ahead, np.float32(-1e9), np.float32(0))

    def spelled_out(self, q, fresh, pasts, presents):
        joined = []
        for new, past, present in zip(fresh, pasts, presents, strict=True):
            parts = [past] if past else []
            x = self.add("Concat", *parts, self.by_head(new, self.key_heads), axis=-2, name=present)
            if self.key_heads != HEADS:
                shape = self.add("Shape", x)
                batch, rest = self.add("Slice", shape, [0], [1]), self.add("Slice", shape, [2], [4])
                x = self.add("Unsqueeze", x, [2])
                x = self.add("Expand", x, self.add("Concat", batch, [2, 2], rest, axis=0))
                x = self.add("Reshape", x, self.add("Concat", batch, [HEADS], rest, axis=0))
            joined.append(x)
        keys = self.add("Transpose", joined[0], perm=[0, 1, 3, 2])
        scores = self.add("Mul", self.add("MatMul", self.by_head(q, HEADS), keys), np.float32(0.25))
        weights = self.add("Softmax", self.add("Add", scores, self.causal_mask()))
        y = self.add("Transpose", self.add("MatMul", weights, joined[1]), perm=[0, 2, 1, 3])
        return self.add("Reshape", y, [0, 0, WIDTH])

    def attention(self, x, pasts, presents):
        contrib = {"domain": "com.microsoft", "also": presents, "num_heads": HEADS}
        if self.form == "projected":
            weights = [self.weight(WIDTH, 3 * WIDTH), self.weight(3 * WIDTH)]
            return self.add("Attention", x, *weights, "", *pasts, unidirectional=1, **contrib)
        q = self.add("MatMul", x, self.weight(WIDTH, WIDTH))
        fresh = [self.add("MatMul", x, self.weight(WIDTH, self.key_heads * SIZE)) for _ in "kv"]
        if self.form == "standard":
            heads = {"q_num_heads": HEADS, "kv_num_heads": self.key_heads}
            return self.add("Attention", q, *fresh, "", *pasts, also=presents, is_causal=1, **heads)
        if self.form == "multi_head":
            inputs = [q, *fresh, "", "", "", *pasts]
            return self.add("MultiHeadAttention", *inputs, unidirectional=1, **contrib)
        if self.form == "group_query":
            counts = self.add("ReduceSum", "attention_mask", [1], keepdims=0)
            lengths = [self.add("Sub", counts, 1), self.length("attention_mask")]
            lengths = [self.add("Cast", each, to=TensorProto.INT32) for each in lengths]
            inputs = [q, *fresh, *pasts, *lengths]
            return self.add("GroupQueryAttention", *inputs, kv_num_heads=self.key_heads, **contrib)
        return self.spelled_out(q, fresh, pasts, presents)

    def caches(self, layer):
        parts = [""] if self.form == "projected" else [".key", ".value"]
        return [f"{layer}{part}" for part in parts]

    def layers(self, prefix="", with_past=True):
        """Adds the whole network, and returns its outputs' names."""
        self.rng = np.random.default_rng(0)
        x = self.add("Gather", self.weight(VOCABULARY, WIDTH), "input_ids")
        x = self.add("Add", x, self.add("Gather", self.weight(POSITIONS, WIDTH), "position_ids"))
        outputs = [f"{prefix}logits"]
        for layer in range(LAYERS):
            pasts = [f"past_key_values.{name}" * with_past for name in self.caches(layer)]
            presents = [f"{prefix}present.{name}" for name in self.caches(layer)]
            y = self.attention(x, pasts, presents)
            x = self.add(
                "Tanh", self.add("MatMul", self.add("Add", x, y), self.weight(WIDTH, WIDTH))
            )
            outputs += presents
        self.add("MatMul", x, self.weight(WIDTH, VOCABULARY), name=outputs[0])
        return outputs

    def branch(self, prefix, with_past):
        outputs = [
            helper.make_tensor_value_info(n, FLOAT, None) for n in self.layers(prefix, with_past)
        ]
        nodes, self.nodes = self.nodes, []
        return helper.make_graph(nodes, prefix, [], outputs)


def small_decoder(form, new="new", total="total"):
    """`new` and `total` name or fix the lengths of the tokens and of the mask."""
    g = _Decoder(form)
    info = helper.make_tensor_value_info
    inputs = [info(name, INT64, ["batch", new]) for name in ("input_ids", "position_ids")]
    inputs.append(info("attention_mask", INT64, ["batch", total]))
    outputs = [info("logits", FLOAT, ["batch", new, VOCABULARY])]
    front = [2, "batch", HEADS] if form == "projected" else ["batch", g.key_heads]
    for name in (name for layer in range(LAYERS) for name in g.caches(layer)):
        inputs.append(info(f"past_key_values.{name}", FLOAT, [*front, "past", SIZE]))
        outputs.append(info(f"present.{name}", FLOAT, [*front, "all", SIZE]))
    if form == "merged":
        inputs.append(info("use_cache_branch", TensorProto.BOOL, [1]))
        branches = {"then_branch": g.branch("a.", True), "else_branch": g.branch("b.", False)}
        names = [output.name for output in outputs]
        g.nodes.append(helper.make_node("If", ["use_cache_branch"], names, **branches))
    else:
        g.layers()
    graph = helper.make_graph(g.nodes, "decoder", inputs, outputs, g.weights)
    opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()


def step_feeds(tokens, past, merged=False):
    """The inputs beside the cache, for `tokens` of shape [batch, new] after `past` others."""
    batch, new = np.shape(tokens)
    feeds = {
        "input_ids": np.array(tokens),
        "position_ids": np.tile(np.arange(past, past + new), (batch, 1)),
        "attention_mask": np.ones((batch, past + new), np.int64),
    }
    return feeds | ({"use_cache_branch": np.array([past > 0])} if merged else {})


class OracleDecoder:
    """Steps a decoder in onnxruntime, with the cache passed round in NumPy."""

    def __init__(self, model, batch=1):
        self.session, self.length = ort.InferenceSession(model), 0
        sizes = {"batch": batch, "past": 0}
        self.merged = any(each.name == "use_cache_branch" for each in self.session.get_inputs())
        self.cache = {
            each.name: np.zeros([sizes.get(dim, dim) for dim in each.shape], np.float32)
            for each in self.session.get_inputs()
            if each.name.startswith("past")
        }

    def step(self, tokens):
        feeds = step_feeds(tokens, self.length, self.merged) | self.cache
        logits, *presents = self.session.run(None, feeds)
        self.cache = dict(zip(self.cache, presents, strict=True))
        self.length += len(tokens[0])
        return logits

    def greedy(self, prompt, count):
        tokens = []
        while len(tokens) < count:
            tokens.append(int(self.step([tokens[-1:] or prompt])[0, -1].argmax()))
        return tokens
