"""Greedy decoding in each engine, from a session whose cache follows the hubs' convention."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from models import Array, Feeds

PAST = "past_key_values."
# That of both decoders. onnxruntime-genai's builder leaves it out of the model, for its own files.
HEAD_SIZE = 64


def cache_inputs(session: Any, batch: int, length: int) -> Feeds:
    """Zeros of shape [batch, heads, length, size] for each of the cache's inputs."""
    return {
        value.name: np.zeros((batch, value.shape[1], length, HEAD_SIZE), np.float32)
        for value in session.get_inputs()
        if value.name.startswith(PAST)
    }


def present_name(past_name: str) -> str:
    return past_name.replace(PAST, "present.")


def token_inputs(ids: Array, past: int, with_positions: bool) -> Feeds:
    """The other inputs, for `ids` [batch, length] that follow `past` tokens."""
    batch, length = ids.shape
    feeds = {"input_ids": ids, "attention_mask": np.ones((batch, past + length), np.int64)}
    if with_positions:
        feeds["position_ids"] = np.arange(past, past + length)[None].repeat(batch, axis=0)
    return feeds


def takes_positions(session: Any) -> bool:
    return any(value.name == "position_ids" for value in session.get_inputs())


def prompt_inputs(session: Any, ids: Array) -> Feeds:
    return token_inputs(ids, 0, takes_positions(session)) | cache_inputs(session, len(ids), 0)


def _onnxruntime(session: Any, prompt: Sequence[int], count: int) -> Iterator[int]:
    """The cache stays in OrtValues, and is one buffer for past and present where that works."""
    from onnxruntime import OrtValue

    # Only GroupQueryAttention, which that builder writes, appends in place.
    in_place = session.get_modelmeta().producer_name == "onnxruntime-genai"
    zeros = cache_inputs(session, 1, len(prompt) + count if in_place else 0)
    presents = [present_name(name) for name in zeros]
    with_positions = takes_positions(session)

    binding = session.io_binding()
    binding.bind_output("logits")
    for name, present in zip(zeros, presents, strict=True):
        buffer = OrtValue.ortvalue_from_numpy(zeros[name])
        binding.bind_ortvalue_input(name, buffer)
        if in_place:
            binding.bind_ortvalue_output(present, buffer)
        else:
            binding.bind_output(present)

    ids, past = np.array([prompt], np.int64), 0
    for _ in range(count):
        feeds = token_inputs(ids, past, with_positions)
        for name, array in feeds.items():
            binding.bind_cpu_input(name, array)
        session.run_with_iobinding(binding)
        logits, *cache = binding.get_outputs()
        token = int(logits.numpy()[0, -1].argmax())
        yield token
        ids, past = np.array([[token]], np.int64), past + ids.shape[1]
        # An output that changes its shape must be bound anew.
        binding.bind_output("logits")
        if not in_place:
            for name, value in zip(zeros, cache, strict=True):
                binding.bind_ortvalue_input(name, value)
            for present in presents:
                binding.bind_output(present)


def _lampo(session: Any, prompt: Sequence[int], count: int) -> Iterator[int]:
    import lampo

    yield from lampo.generate(session, prompt, max_new_tokens=count)


# Each takes a session of its engine, a prompt and the number of tokens to yield.
GENERATORS: dict[str, Callable[[Any, Sequence[int], int], Iterator[int]]] = {
    "lampo": _lampo,
    "onnxruntime": _onnxruntime,
}
