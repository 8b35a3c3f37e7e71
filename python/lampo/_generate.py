"""Continues a sequence of token ids with a decoder."""

from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lampo import _core
from lampo._arguments import integer
from lampo._errors import InvalidArgumentError, InvalidTypeError, wrong_type
from lampo._run_options import RunOptions
from lampo._session import InferenceSession


def _number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise wrong_type(name, "a number", value)
    return float(value)


def _tokens(name: str, given: Any) -> list[int]:
    if isinstance(given, str | bytes):
        raise InvalidTypeError(f"{name} must be token ids, but is text: tokenise it first")
    items = np.asarray(given).tolist() if hasattr(given, "__array__") else given
    items = list(items) if isinstance(items, Iterable) else [items]
    if items and all(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        if len(items) > 1:
            raise InvalidArgumentError(f"{name} holds {len(items)} sequences, but must hold one")
        items = list(items[0])
    return [integer(f"each token of {name}", item) for item in items]


def _stream(generator: _core.Generator, run_options: RunOptions | None) -> Iterator[int]:
    while (token := generator.next(run_options)) is not None:
        yield token


def generate(
    session: InferenceSession,
    input_ids: ArrayLike,
    max_new_tokens: int = 64,
    *,
    temperature: float | None = None,
    top_k: int | None = None,
    top_p: float | None = None,
    seed: int | None = None,
    stop_tokens: Iterable[int] | int | None = None,
    run_options: RunOptions | None = None,
) -> Iterator[int]:
    """Yields the token ids that a decoder with a key-value cache puts after a prompt.

    Args:
        session: The decoder.
        input_ids: One sequence, of shape [n] or [1, n].
        max_new_tokens: The most that are yielded.
        temperature: Divides the logits; 0 takes the likeliest token. If None, it is 1 with `top_k`
            or `top_p`, and otherwise 0.
        top_k: Draws from this many of the likeliest tokens.
        top_p: Draws from the fewest of those whose probabilities sum to this.
        seed: Makes the draws repeatable.
        stop_tokens: The sequence ends after any of these, which is the last to be yielded.
        run_options: Applies to the work for each token.
    """
    generator = _core.Generator(
        session,
        _tokens("input_ids", input_ids),
        integer("max_new_tokens", max_new_tokens),
        None if temperature is None else _number("temperature", temperature),
        0 if top_k is None else integer("top_k", top_k),
        1.0 if top_p is None else _number("top_p", top_p),
        None if seed is None else integer("seed", seed, 0, 2**64 - 1),
        [] if stop_tokens is None else _tokens("stop_tokens", stop_tokens),
    )
    return _stream(generator, run_options)
