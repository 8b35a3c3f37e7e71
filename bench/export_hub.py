"""Downloads pretrained models and writes their quantised and optimised forms, skipping what exists.

The decoders must be there already, from export_decoders.py.
"""

import argparse
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import onnx
from huggingface_hub import hf_hub_download

import photos
import quantize
from hub import DECODERS, HUB_CACHE, PIPER_VOICE, write_once
from pretrained_resnet import build_resnet50

CALIBRATION_IMAGES = 8


def _download(repository: str, file: str, target: Path) -> None:
    shutil.copyfile(hf_hub_download(repository, file), target)


def _quantize_resnet(source: Path, form: str, target: Path) -> None:
    samples = (photos.crops(2, seed) for seed in range(1, 1 + CALIBRATION_IMAGES // 2))
    quantize.statically(source, target, samples, form)


def recipes(cache: Path) -> dict[str, Callable[[Path], object]]:
    """What writes each model, by its file's stem. A model comes after the one it is made from."""
    minilm, resnet = cache / "minilm.onnx", cache / "resnet50.onnx"
    found: dict[str, Callable[[Path], object]] = {
        "minilm": partial(_download, "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
        "minilm-int8": partial(quantize.dynamically, minilm),
        "minilm-optimised": partial(quantize.optimise_bert, minilm, heads=12, width=384),
        "minilm-optimised-int8": partial(quantize.dynamically, cache / "minilm-optimised.onnx"),
        "resnet50": lambda target: onnx.save(build_resnet50(), target),
        "resnet50-qoperator": partial(_quantize_resnet, resnet, "QOperator"),
        "resnet50-qdq": partial(_quantize_resnet, resnet, "QDQ"),
        "piper": partial(_download, "rhasspy/piper-voices", PIPER_VOICE),
    }
    for decoder in DECODERS:
        to_int4 = partial(quantize.to_int4, cache / f"{decoder.name}.onnx")
        found[f"{decoder.name}-int4"] = to_int4
        found[f"{decoder.name}-int4-level4"] = partial(to_int4, accuracy_level=4)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=HUB_CACHE, help="the folder to write")
    parser.add_argument("--models", nargs="+", choices=recipes(HUB_CACHE), help="default: all")
    args = parser.parse_args()
    for name, write in recipes(args.cache).items():
        if not args.models or name in args.models:
            write_once(args.cache / f"{name}.onnx", write)


if __name__ == "__main__":
    main()
