"""The pretrained models in the forms that the hubs ship: quantised, pre-optimised, generative."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import photos
from models import DEFAULT_CACHE, Feeds, TextInput

HUB_CACHE = DEFAULT_CACHE.with_name("hub")
PROMPT = "The keeper of the lighthouse had three rules for a stormy night. The first was"
NEW_TOKENS = 64
PIPER_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


@dataclass(frozen=True)
class Decoder:
    """A language model. `name` starts the name of each of its files."""

    name: str
    title: str
    repository: str

    def tokens_path(self, cache: Path) -> Path:
        return cache / f"{self.name}.tokens.json"

    def greedy_tokens(self, cache: Path) -> tuple[list[int], list[int]]:
        """The ids of PROMPT, and those that transformers goes on with."""
        stored = json.loads(self.tokens_path(cache).read_text(encoding="utf-8"))
        return stored["prompt"], stored["tokens"]


DISTILGPT2 = Decoder("distilgpt2", "DistilGPT-2", "distilbert/distilgpt2")
SMOLLM2 = Decoder("smollm2", "SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct")
DECODERS = (DISTILGPT2, SMOLLM2)


@dataclass(frozen=True)
class HubModel:
    """One file. `name` is its stem and its name on the command line."""

    name: str
    title: str
    feeds: Callable[[int, int], Feeds]  # For a batch size and a number of tokens.
    original: str | None = None  # For an int8 model, the name of its float32 form.
    decoder: Decoder | None = None

    def path(self, cache: Path) -> Path:
        return cache / f"{self.name}.onnx"


def _sentences(batch: int, tokens: int) -> Feeds:
    feeds = TextInput(vocabulary=30522).feeds(batch, tokens)
    return feeds | {"token_type_ids": np.zeros((batch, tokens), np.int64)}


def _photos(batch: int, tokens: int) -> Feeds:
    return photos.crops(batch, seed=0)  # Calibration takes other seeds.


def _phonemes(batch: int, tokens: int) -> Feeds:
    ids = np.random.default_rng(0).integers(14, 60, (batch, tokens))
    ids[:, 1::2] = 0  # Piper puts padding between any two phonemes.
    no_noise = np.array([0, 1, 0], np.float32)  # Noise, length, and noise in the durations.
    return {"input": ids, "input_lengths": np.full(batch, tokens), "scales": no_noise}


def _prompts(batch: int, tokens: int) -> Feeds:
    """Ids that both vocabularies have."""
    return {"input_ids": np.random.default_rng(0).integers(256, 20_000, (batch, tokens))}


def _form(decoder: Decoder, suffix: str, title: str) -> HubModel:
    return HubModel(decoder.name + suffix, f"{decoder.title}, {title}", _prompts, decoder=decoder)


_minilm = partial(HubModel, feeds=_sentences, original="minilm")
_resnet = partial(HubModel, feeds=_photos, original="resnet50")

INT8_MODELS = (
    _minilm("minilm-int8", "MiniLM-L6, dynamic"),
    _minilm("minilm-optimised-int8", "MiniLM-L6, optimised, then dynamic"),
    _resnet("resnet50-qoperator", "ResNet-50, static, QOperator"),
    _resnet("resnet50-qdq", "ResNet-50, static, QDQ"),
)
_FORMS = {"": "float32", "-int4": "int4", "-int4-level4": "int4 at level 4"}
DECODING_MODELS = (
    *(_form(decoder, suffix, title) for decoder in DECODERS for suffix, title in _FORMS.items()),
    _form(SMOLLM2, "-genai-int4", "genai's int4 at level 4"),
)
HUB_MODELS = {
    model.name: model
    for model in (
        HubModel("minilm-optimised", "MiniLM-L6, optimised", _sentences),
        *INT8_MODELS,
        HubModel("piper", "Piper en_US-ljspeech-medium", _phonemes),
        *DECODING_MODELS,
        _form(SMOLLM2, "-genai", "genai's float32"),
    )
}


def write_once(path: Path, write: Callable[[Path], object]) -> None:
    """Has `write` make a missing file in a scratch folder, so that it appears whole or not at all.

    Whatever else `write` leaves there, such as external data, is moved first.
    """
    if path.exists():
        return
    print(f"writing {path}", file=sys.stderr)
    start = time.perf_counter()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        write(Path(scratch) / path.name)
        for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == path.name):
            file.replace(path.with_name(file.name))
    seconds = time.perf_counter() - start
    print(f"  {path.stat().st_size / 1e6:.0f} MB, {seconds:.0f} s", file=sys.stderr)
