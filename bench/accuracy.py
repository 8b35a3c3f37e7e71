"""Judges engines on models that round their activations, where two right answers differ.

A last bit of difference before a rounding to 8 bits can move a value by a whole step, and the next
layers spread that. So the yardstick is the error that onnxruntime itself makes.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

import greedy
from models import Array
from results import REFERENCE, TOLERANCE
from worker import open_session

# How much more than onnxruntime's error still counts as equal accuracy.
MARGIN = 1.25
_CANDIDATES = 10
_THREADS = 2


def less_accurate(error: float, peer_error: float) -> str | None:
    """Says so if `error` is worse than onnxruntime's by more than chance explains."""
    if error <= MARGIN * peer_error:
        return None
    return f"its error is {error:.1e}, against {REFERENCE}'s {peer_error:.1e}"


def strays(apart: float, peer_error: float) -> str | None:
    """Says so if an int8 result is farther from onnxruntime's than that is from float32."""
    if apart <= peer_error:
        return None
    return f"it is {apart:.1e} from {REFERENCE}, whose error is only {peer_error:.1e}"


def with_float_activations(path: Path) -> bytes | None:
    """The model with its 4-bit products at full accuracy, or None if they all are."""
    model = onnx.load(path)
    levels = [a for node in model.graph.node for a in node.attribute if a.name == "accuracy_level"]
    if all(level.i <= 1 for level in levels):
        return None
    for level in levels:
        level.i = 0
    return bytes(model.SerializeToString())


def _logits_along(model: Path | bytes, prompt: Sequence[int], tokens: Sequence[int]) -> Array:
    """Onnxruntime's logits for each of the tokens, given all that came before it."""
    session = open_session(REFERENCE, model, _THREADS)
    feeds = greedy.prompt_inputs(session, np.array([[*prompt, *tokens[:-1]]], np.int64))
    return np.array(session.run(["logits"], feeds)[0][0, len(prompt) - 1 :])


def wrong_token(path: Path, prompt: Sequence[int], tokens: Sequence[int]) -> str | None:
    """Names the first token that is not onnxruntime's best, nor within rounding of it.

    Two engines part ways at the first near tie, so each token is judged after its own predecessors.
    """
    logits = _logits_along(path, prompt, tokens)
    allowed = TOLERANCE * np.abs(logits).max()
    if precise := with_float_activations(path):
        rounded, logits = logits, _logits_along(precise, prompt, tokens)
        best = np.argsort(logits)[:, -_CANDIDATES:]
        # The most by which onnxruntime's own rounding moves one likely token against another.
        allowed += MARGIN * np.ptp(np.take_along_axis(rounded - logits, best, 1), axis=1).max()
    for index, (token, scores) in enumerate(zip(tokens, logits, strict=True)):
        if not (shortfall := scores.max() - scores[token]) <= allowed:
            return f"token {index} scores {shortfall:.2g} below {REFERENCE}'s best"
    return None
