"""The benchmark's models and their seeded inputs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Feeds = dict[str, Array]

DEFAULT_CACHE = Path(__file__).resolve().parent.parent / ".cache" / "models"
DYNAMO_CACHE = DEFAULT_CACHE.with_name("models-dynamo")
FURTHER_CACHE = DEFAULT_CACHE.with_name("models-further")
PRETRAINED_CACHE = DEFAULT_CACHE.with_name("models-pretrained")
ANY_SIZE_CACHE = DEFAULT_CACHE.with_name("models-any-size")
DEFAULT_TOKENS = 128


@dataclass(frozen=True)
class FloatInput:
    """One float32 input, such as an image: a batch of samples of a fixed shape."""

    name: str
    sample_shape: tuple[int, ...]
    any_size: bool = False  # Whether the model is exported with a dynamic height and width.

    def dynamic_axes(self) -> dict[str, dict[int, str]]:
        return {self.name: {0: "batch"} | ({2: "height", 3: "width"} if self.any_size else {})}

    def feeds(self, batch: int, tokens: int, seed: int = 0) -> Feeds:
        rng = np.random.default_rng(seed)
        return {self.name: rng.standard_normal((batch, *self.sample_shape), dtype=np.float32)}


@dataclass(frozen=True)
class TextInput:
    """Token ids and their attention mask, both int64 [batch, sequence]."""

    vocabulary: int

    def dynamic_axes(self) -> dict[str, dict[int, str]]:
        return {name: {0: "batch", 1: "sequence"} for name in ("input_ids", "attention_mask")}

    def feeds(self, batch: int, tokens: int, seed: int = 0) -> Feeds:
        rng = np.random.default_rng(seed)
        ids = rng.integers(self.vocabulary, size=(batch, tokens), dtype=np.int64)
        # As in a tokenizer's batch, one row is full and the others may end in padding.
        lengths = rng.integers((tokens + 1) // 2, tokens, size=(batch, 1), endpoint=True)
        lengths[0] = tokens
        return {"input_ids": ids, "attention_mask": (np.arange(tokens) < lengths).astype(np.int64)}


@dataclass(frozen=True)
class Model:
    """A benchmark model. `name` is its file's stem and its name on the command line."""

    name: str
    title: str
    input: FloatInput | TextInput
    output: str
    is_dense: bool = False  # Whether it answers for each pixel, so that its output is an image too.

    def output_axes(self) -> dict[int, str]:
        """The output's dynamic axes, which it has from the first input."""
        axes = next(iter(self.input.dynamic_axes().values()))
        return axes if self.is_dense or isinstance(self.input, TextInput) else {0: "batch"}

    def feeds(self, batch: int, tokens: int) -> Feeds:
        return self.input.feeds(batch, tokens)

    def path(self, cache: Path) -> Path:
        return cache / f"{self.name}.onnx"


IMAGE = FloatInput("pixel_values", (3, 224, 224))
ANY_IMAGE = FloatInput("pixel_values", (3, 224, 224), any_size=True)
SCENE = FloatInput("pixel_values", (3, 384, 512), any_size=True)
SPECTROGRAM = FloatInput("input_features", (80, 3000))  # 30 s of log-mel frames
BERT_TEXT = TextInput(vocabulary=30522)
GPT2_TEXT = TextInput(vocabulary=50257)

MODELS = {
    model.name: model
    for model in (
        Model("resnet18", "ResNet-18", IMAGE, "logits"),
        Model("resnet50", "ResNet-50", IMAGE, "logits"),
        Model("mobilenetv2", "MobileNetV2", IMAGE, "logits"),
        Model("minilm", "MiniLM-L6", BERT_TEXT, "last_hidden_state"),
        Model("distilbert", "DistilBERT", BERT_TEXT, "last_hidden_state"),
        Model("distilgpt2", "DistilGPT-2", GPT2_TEXT, "logits"),
        Model("vit", "ViT-Base", IMAGE, "logits"),
        Model("whisper", "Whisper-tiny encoder", SPECTROGRAM, "last_hidden_state"),
    )
}

# These show whether the lead is general, so nothing in Lampo may be profiled or tuned on them.
FURTHER_MODELS = {
    model.name: model
    for model in (
        Model("googlenet", "GoogLeNet", IMAGE, "logits"),
        Model("regnet", "RegNetY-400MF", ANY_IMAGE, "logits"),
        Model("shufflenetv2", "ShuffleNetV2", IMAGE, "logits"),
        Model("lraspp", "LR-ASPP MobileNetV3", SCENE, "out", is_dense=True),
        Model("electra", "ELECTRA-small", BERT_TEXT, "last_hidden_state"),
        Model("t5", "T5-small encoder", TextInput(vocabulary=32128), "last_hidden_state"),
    )
}
