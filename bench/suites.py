"""The sets of measurements that docs/performance.md reports, and what each costs by default."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hub import DECODING_MODELS, HUB_CACHE, INT8_MODELS, NEW_TOKENS, HubModel
from models import (
    DEFAULT_CACHE,
    DEFAULT_TOKENS,
    DYNAMO_CACHE,
    FURTHER_CACHE,
    FURTHER_MODELS,
    MODELS,
    Feeds,
    Model,
    TextInput,
)


@dataclass(frozen=True)
class Workload:
    title: str
    path: Path
    feeds: Feeds
    original: Path | None = None  # The float32 model that an int8 one was made from.
    new_tokens: int = 0  # For a decoder, how many to generate from feeds["input_ids"].


@dataclass(frozen=True)
class Suite:
    """Models, sizes and effort. One with no models times a Python call on a tiny one."""

    name: str
    title: str
    models: tuple[Model | HubModel, ...]
    cache: Path = DEFAULT_CACHE
    batch: int = 1
    tokens: int = DEFAULT_TOKENS
    threads: tuple[int, ...] = (1, 2)
    rounds: int = 1

    def workloads(self) -> list[Workload]:
        """Raises ValueError if a model has not been exported."""
        for model in self.models:
            if not model.path(self.cache).is_file():
                command = f"./dev bench --suite {self.name}"
                raise ValueError(f"{model.path(self.cache)} is missing: {command} exports it")
        return [self._workload(model) for model in self.models]

    def _workload(self, model: Model | HubModel) -> Workload:
        plain = Workload(model.title, model.path(self.cache), model.feeds(self.batch, self.tokens))
        if isinstance(model, HubModel) and model.original:
            return replace(plain, original=self.cache / f"{model.original}.onnx")
        if isinstance(model, HubModel) and model.decoder:
            if self.batch != 1:
                raise ValueError("decoding is measured at batch 1 only")
            return replace(plain, new_tokens=NEW_TOKENS)
        return plain


def tiny_workload(folder: Path) -> Workload:
    """Writes a model that does next to nothing, so that its latency is the cost of the call."""
    import onnx.parser

    text = '<ir_version: 8, opset_import: ["": 18]> g (float[3] x) => (float[3] y) { y = Abs(x) }'
    path = folder / "abs.onnx"
    onnx.save(onnx.parser.parse_model(text), path)
    return Workload("Abs of three elements", path, {"x": np.array([-1, 0, 1], np.float32)})


_EIGHT = tuple(MODELS.values())
_TEXT = tuple(model for model in _EIGHT if isinstance(model.input, TextInput))

MAIN = Suite("main", "The eight models", _EIGHT, rounds=3)
INT8 = Suite("int8", "Int8 models", INT8_MODELS, HUB_CACHE, rounds=3)
DECODING = Suite("decoding", "Decoding", DECODING_MODELS, HUB_CACHE, tokens=512)
DEFAULT_SUITES = (MAIN, INT8, DECODING)
CALL = Suite("call", "One call from Python", (), threads=(1,), rounds=3)
SUITES = {
    suite.name: suite
    for suite in (
        *DEFAULT_SUITES,
        Suite("batch8", "Batch 8", _EIGHT, batch=8, threads=(2,)),
        Suite("tokens16", "16 tokens", _TEXT, tokens=16),
        Suite("tokens512", "512 tokens", _TEXT, tokens=512),
        Suite("dynamo", "The dynamo exporter's files", _EIGHT, DYNAMO_CACHE),
        Suite("further", "Six further architectures", (*FURTHER_MODELS.values(),), FURTHER_CACHE),
        CALL,
    )
}
