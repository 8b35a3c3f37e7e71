"""Exports pretrained decoders with a key-value cache, and stores transformers' greedy tokens.

Needs torch, transformers and onnx, and onnxruntime-genai in .cache/genai, unless every file is
already there.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from functools import cache, partial
from pathlib import Path
from typing import Any

from export import OPSET
from hub import DECODERS, HUB_CACHE, NEW_TOKENS, PROMPT, SMOLLM2, Decoder, write_once

GENAI = HUB_CACHE.with_name("genai")


@cache
def _network(decoder: Decoder) -> Any:
    import transformers

    return transformers.AutoModelForCausalLM.from_pretrained(decoder.repository, dtype="float32")


def _with_flat_cache(network: Any) -> Any:
    """A module whose cache goes in and out as tensors: each layer's keys, then its values."""
    import torch
    import transformers

    class Step(torch.nn.Module):  # type: ignore[misc, unused-ignore]
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, ids: Any, mask: Any, positions: Any, *past: Any) -> tuple[Any, ...]:
            state = transformers.DynamicCache(config=network.config)
            for layer, keys, values in zip(state.layers, past[::2], past[1::2], strict=True):
                layer.lazy_initialization(keys, values)
                layer.keys, layer.values = keys, values
            logits = self.network(
                input_ids=ids, attention_mask=mask, position_ids=positions, past_key_values=state
            ).logits
            return logits, *(part for layer in state.layers for part in (layer.keys, layer.values))

    return Step().eval()


def export(decoder: Decoder, path: Path) -> None:
    import torch

    network = _network(decoder)
    config = network.config
    heads = getattr(config, "num_key_value_heads", config.num_attention_heads)
    head_size = config.hidden_size // config.num_attention_heads
    parts = [f"{n}.{part}" for n in range(config.num_hidden_layers) for part in ("key", "value")]

    # No size is 1 or equal to another, which the exporter might take for a rule.
    batch, new, past = 2, 5, 7
    inputs = {
        "input_ids": torch.ones(batch, new, dtype=torch.int64),
        "attention_mask": torch.ones(batch, past + new, dtype=torch.int64),
        "position_ids": torch.arange(past, past + new).repeat(batch, 1),
    } | {f"past_key_values.{part}": torch.zeros(batch, heads, past, head_size) for part in parts}
    outputs = ["logits", *(f"present.{part}" for part in parts)]

    total = "past_sequence_length + sequence_length"
    lengths = {
        "input_ids": {1: "sequence_length"},
        "attention_mask": {1: total},
        "position_ids": {1: "sequence_length"},
        "logits": {1: "sequence_length"},
    }
    for part in parts:
        lengths[f"past_key_values.{part}"] = {2: "past_sequence_length"}
        lengths[f"present.{part}"] = {2: total}

    with warnings.catch_warnings(), torch.no_grad():
        # They speak of the libraries' own code. agreement_hub.py shows that the trace is general.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _with_flat_cache(network),
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "batch_size"} | axes for name, axes in lengths.items()},
            opset_version=OPSET,
            dynamo=False,
        )


def store_greedy_tokens(decoder: Decoder, path: Path) -> None:
    import transformers

    prompt = transformers.AutoTokenizer.from_pretrained(decoder.repository)(
        PROMPT, return_tensors="pt"
    )
    network = _network(decoder)
    network.generation_config.eos_token_id = None
    ids = network.generate(**prompt, do_sample=False, max_new_tokens=NEW_TOKENS)[0].tolist()
    stored = {"text": PROMPT, "prompt": ids[:-NEW_TOKENS], "tokens": ids[-NEW_TOKENS:]}
    path.write_text(json.dumps(stored) + "\n", encoding="utf-8")


def build_with_genai(decoder: Decoder, precision: str, path: Path) -> None:
    """As onnxruntime-genai's model builder writes it, with GroupQueryAttention and its kin."""
    import onnx
    from huggingface_hub import hf_hub_download

    # Each by its name, since a mirror of the hub may not list a repository's files.
    for stem in ("config", "generation_config", "tokenizer", "tokenizer_config"):
        hf_hub_download(decoder.repository, f"{stem}.json")
    source = str(Path(hf_hub_download(decoder.repository, "model.safetensors")).parent)
    environment = os.environ | {"PYTHONPATH": str(GENAI), "ORT_DISABLE_TELEMETRY": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, str(GENAI / "onnxruntime_genai/models/builder.py")]
        command += ["-i", source, "-o", scratch, "-c", f"{scratch}/cache", "-p", precision]
        command += ["-e", "cpu", "--extra_options", "hf_token=false"]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        onnx.save(onnx.load(f"{scratch}/model.onnx"), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=HUB_CACHE, help="the folder to write")
    folder = parser.parse_args().cache
    for decoder in DECODERS:
        write_once(folder / f"{decoder.name}.onnx", partial(export, decoder))
        write_once(decoder.tokens_path(folder), partial(store_greedy_tokens, decoder))
    for suffix, precision in (("genai", "fp32"), ("genai-int4", "int4")):
        path = folder / f"{SMOLLM2.name}-{suffix}.onnx"
        write_once(path, partial(build_with_genai, SMOLLM2, precision))


if __name__ == "__main__":
    main()
