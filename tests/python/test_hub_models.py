"""Pretrained models from the Hugging Face hub give onnxruntime's answers."""

import contextlib

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from onnxruntime.transformers.optimizer import optimize_model

import lampo
from agreement_hub import SPEECH_TOLERANCE
from hub import HUB_MODELS, PIPER_VOICE
from pretrained_resnet import build_resnet50

# The largest difference allowed, as a share of the largest output.
TOLERANCE = 1e-4

# The bases of failures to connect in Python (offline mode is one), httpx and requests. They go by
# name, because the HTTP library varies with the version of the hub's client.
CONNECTION_FAILURES = {"ConnectionError", "TransportError", "Timeout"}


@contextlib.contextmanager
def skip_if_the_hub_is_unreachable():
    try:
        yield
    except LocalEntryNotFoundError as error:
        if CONNECTION_FAILURES.isdisjoint(base.__name__ for base in type(error.__cause__).__mro__):
            raise
        pytest.skip(f"the Hugging Face hub cannot be reached: {error.__cause__}")


class Engines:
    """One model in onnxruntime, and in Lampo with several thread counts."""

    def __init__(self, model):
        self.peer = onnxruntime.InferenceSession(model)
        self.sessions = [
            lampo.InferenceSession(model, lampo.SessionOptions(intra_op_num_threads=threads))
            for threads in (1, 2, 5)
        ]

    def check(self, feeds, tolerance=TOLERANCE):
        (expected,) = self.peer.run(None, feeds)
        first, *others = [session.run(None, feeds)[0] for session in self.sessions]
        assert (first.dtype, first.shape) == (expected.dtype, expected.shape)
        assert np.abs(first - expected).max() <= tolerance * np.abs(expected).max()
        for other in others:
            np.testing.assert_array_equal(other.view(np.uint32), first.view(np.uint32))


def minilm_path():
    with skip_if_the_hub_is_unreachable():
        return hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")


@pytest.fixture(scope="module")
def minilm():
    return Engines(minilm_path())


@pytest.fixture(scope="module")
def resnet():
    with skip_if_the_hub_is_unreachable():
        model = build_resnet50()
    return Engines(model.SerializeToString())


def sentences(batch, length):
    rng = np.random.default_rng(length)
    # Each sentence but the first is padded, as a tokenizer pads a batch.
    lengths = np.array([length, *rng.integers(1, length + 1, batch - 1)])
    mask = (np.arange(length) < lengths[:, None]).astype(np.int64)
    return {
        "input_ids": rng.integers(1000, 30_000, (batch, length)) * mask,
        "attention_mask": mask,
        "token_type_ids": rng.integers(0, 2, (batch, length)) * mask,
    }


@pytest.mark.parametrize(
    ("batch", "length"), [(1, 128), (1, 1), (3, 17), (8, 33), (2, 512), (1, 9)]
)
def test_minilm_matches_onnxruntime(minilm, batch, length):
    minilm.check(sentences(batch, length))


def test_minilm_rewritten_by_the_transformer_optimiser_matches_onnxruntime():
    model = optimize_model(minilm_path(), "bert", num_heads=12, hidden_size=384, opt_level=0).model
    fused = {node.op_type for node in model.graph.node if node.domain == "com.microsoft"}
    assert fused >= {"Attention", "BiasGelu", "EmbedLayerNormalization", "SkipLayerNormalization"}
    engines = Engines(model.SerializeToString())
    for batch, length in [(1, 128), (1, 1), (3, 17)]:
        engines.check(sentences(batch, length))


@pytest.mark.parametrize(
    ("batch", "height", "width"),
    [(1, 224, 224), (3, 96, 96), (2, 131, 77), (5, 32, 32), (1, 64, 300)],
)
def test_resnet50_matches_onnxruntime(resnet, batch, height, width):
    pixels = np.random.default_rng(height).standard_normal((batch, 3, height, width), np.float32)
    resnet.check({"pixel_values": pixels})


def test_piper_without_noise_matches_onnxruntime():
    with skip_if_the_hub_is_unreachable():
        engines = Engines(hf_hub_download("rhasspy/piper-voices", PIPER_VOICE))
    for phonemes in (21, 8):
        engines.check(HUB_MODELS["piper"].feeds(1, phonemes), SPEECH_TOLERANCE)


def test_minilm_is_described_as_by_onnxruntime(minilm):
    def describe(session):
        return [(v.name, v.type, v.shape) for v in session.get_inputs() + session.get_outputs()]

    assert describe(minilm.sessions[0]) == describe(minilm.peer)
