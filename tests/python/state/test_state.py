"""A State gives what passing outputs back to inputs by hand gives."""

import numpy as np
import onnxruntime as ort
import pytest
from onnx import parser

import lampo
from small_decoders import FORMS, POSITIONS, VOCABULARY, OracleDecoder, small_decoder, step_feeds

KEY = "past_key_values.0.key"


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4, strict=True)


def follow(model, state, batch, lengths, seed=0):
    rng, oracle = np.random.default_rng(seed), OracleDecoder(model, batch)
    for new in lengths:
        tokens = rng.integers(VOCABULARY, size=(batch, new))
        (logits,) = state.run(None, step_feeds(tokens, oracle.length, oracle.merged))
        close(logits, oracle.step(tokens))
    for name, expected in oracle.cache.items():
        close(state.get(name), expected)
    return oracle


def text_session(text):
    model = parser.parse_model('<ir_version: 10, opset_import: ["" : 18]>' + text)
    return lampo.InferenceSession(model)


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("form", FORMS)
def test_a_cache_grows_in_place_and_agrees(form, batch):
    model = small_decoder(form)
    state = lampo.State(lampo.InferenceSession(model))
    assert [state.grows_in_place(name) for name in state.bindings] == [form != "merged"] * (
        2 if form == "projected" else 4
    )
    # onnxruntime takes several tokens after a past only in a batch of one.
    follow(model, state, batch, [5, 1, 1, 9 if batch == 1 else 1, *[1] * 12])
    state.reset()
    state.reserve(10)
    follow(model, state, 4 - batch, [1] * 12, seed=1)


@pytest.mark.parametrize("form", ["concat", "group_query"])
@pytest.mark.parametrize("level", ["ORT_DISABLE_ALL", "ORT_ENABLE_BASIC"])
def test_it_agrees_at_every_level(form, level):
    options = lampo.SessionOptions()
    options.graph_optimization_level = getattr(lampo.GraphOptimizationLevel, level)
    model = small_decoder(form)
    follow(model, lampo.State(lampo.InferenceSession(model, options)), 2, [3, 1, 1])


@pytest.mark.parametrize("form", ["concat", "standard"])
def test_one_name_for_the_tokens_and_the_mask_is_no_fault(form):
    model = small_decoder(form, total="new")
    state = lampo.State(lampo.InferenceSession(model))
    rng, oracle = np.random.default_rng(0), OracleDecoder(small_decoder(form))
    for new in (3, 1, 1):
        tokens = rng.integers(VOCABULARY, size=(1, new))
        close(state.run(None, step_feeds(tokens, oracle.length))[0], oracle.step(tokens))


@pytest.mark.parametrize("form", ["shared_heads", "multi_head", "projected"])
def test_values_can_be_set_asked_for_and_kept_through_failures(form):
    model = small_decoder(form)
    state = lampo.State(lampo.InferenceSession(model))
    oracle = follow(model, state, 2, [4, 1])
    oracle.cache = {name: np.flip(value, axis=-4).copy() for name, value in oracle.cache.items()}
    for name, value in oracle.cache.items():
        state.set(name, value)
    with pytest.raises(lampo.InvalidArgumentError, match="out of range"):
        state.run(None, step_feeds([[1], [2]], 5) | {"position_ids": np.full((2, 1), POSITIONS)})

    first, present = next(iter(state.bindings.items()))
    for names in ([present, "logits"], [present, "logits", "v1"], [present, "logits"]):
        results = state.run(names, step_feeds([[7], [8]], oracle.length))
        close(results[1], oracle.step([[7], [8]]))
        close(results[0], oracle.cache[first])
        results[0][...] = np.nan


def test_a_recurrent_state_starts_as_zeros():
    text = """<ir_version: 10, opset_import: ["" : 18]>
        cell (float[1, b, 2] x, float[1, n, 1] h) => (float[1, 1, b, 1] y, float[1, n, 1] h2)
        <float[1, 1, 2] w = {0.5, -1}, float[1, 1, 1] r = {2}> {
            y, h2 = RNN<hidden_size = 1>(x, w, r, "", "", h)
        }"""
    model = parser.parse_model(text).SerializeToString()
    state = lampo.State(lampo.InferenceSession(model), {"h": "h2"})
    assert not state.grows_in_place("h")
    h = np.zeros((1, 3, 1), np.float32)
    for x in np.random.default_rng(0).normal(size=(4, 1, 3, 2)).astype(np.float32):
        y, h = ort.InferenceSession(model).run(None, {"x": x, "h": h})
        close(state.run(None, {"x": x})[0], y)
    close(state.get("h"), h)


def test_outputs_may_be_inputs_views_and_of_sizes_that_depend_on_data():
    session = text_session("""
        g (float[2] a, float[2] b, float[n] c, float[2] x)
        => (float[2] a2, float[2] b2, float[m] c2, float[2] old) {
            a2 = Identity(b)
            b2 = Identity(a)
            all = Concat<axis = 0>(c, x)
            c2 = Unique(all)
            old = Identity(a)
        }""")
    state = lampo.State(session, {"a": "a2", "b": "b2", "c": "c2"})
    state.set("a", [1, 2])
    olds = [state.run(None, {"x": x})[0] for x in ([3, 1], [1, 5], [0, 3])]
    assert [old.tolist() for old in olds] == [[1, 2], [0, 0], [1, 2]]
    assert [state.get(name).tolist() for name in "abc"] == [[0, 0], [1, 2], [0, 1, 3, 5]]


def test_states_of_one_session_are_apart():
    model = small_decoder("concat")
    session = lampo.InferenceSession(model)
    pairs = [(lampo.State(session), OracleDecoder(model)) for _ in range(2)]
    del session
    for token in range(8):
        state, oracle = pairs[token % 2]
        close(state.run(None, step_feeds([[token]], oracle.length))[0], oracle.step([[token]]))


def test_a_first_run_that_fails_fixes_no_size():
    model = small_decoder("concat")
    state = lampo.State(lampo.InferenceSession(model))
    with pytest.raises(lampo.InvalidArgumentError):
        state.run(None, step_feeds([[VOCABULARY]] * 3, 0))
    follow(model, state, 1, [2, 1])


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda s: lampo.State(s, {"nothing": "logits"}), 'no input named "nothing"'),
        (lambda s: lampo.State(s, {KEY: "nothing"}), 'no output named "nothing"'),
        (lambda s: lampo.State(s, {KEY: "logits"}), "cannot be input"),
        (lambda s: lampo.State(s, {KEY: "logits", "input_ids": "logits"}), "two inputs"),
        (lambda s: lampo.State(s, [KEY]), "a dict from input names"),
        (lambda s: lampo.State("model.onnx"), "InferenceSession"),
        (lambda s: lampo.State(s).get(KEY), "no value before the first run"),
        (lambda s: lampo.State(s).get("input_ids"), 'keeps no input named "input_ids"'),
        (lambda s: lampo.State(s).set(KEY, np.zeros(3, np.float32)), "its rank is 1, not 4"),
        (lambda s: lampo.State(s).reserve(-1), "cannot be negative"),
        (lambda s: lampo.State(s).run(None, {}), "does not follow from the feeds"),
        (lambda s: lampo.State(s).run(None, step_feeds([[1]], 0) | {KEY: [0.0]}), "kept by"),
        (lambda s: lampo.State(text_session("g (float x) => (float y) { y = Neg(x) }")), "past"),
    ],
)
def test_misuse_is_named(use, message):
    with pytest.raises(lampo.Error, match=message):
        use(lampo.InferenceSession(small_decoder("concat")))
