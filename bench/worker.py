"""Measures one engine on one model, in a process that does nothing else. rounds.py starts it.

It prints a line after the first result. Then each line of its input asks for a turn of that many
seconds of runs, and gets a line in answer. When the input ends, it writes what it measured.
"""

import argparse
import importlib
import json
import math
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import greedy
from models import Array, Feeds

Run = Callable[[Feeds], Sequence[Array]]
Load = Callable[[Path, int], Run]

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or onnxruntime reports its use over the network.

DONE = b"done"
# onnxruntime with int8 sums that do not saturate, as by default they can on x86-64 without VNNI.
EXACT = "onnxruntime-exact"


@dataclass(frozen=True)
class Measurement:
    latency_ms: float  # Of a run; for a decoder, of a token after the first.
    first_result_ms: float
    memory_mb: float
    prompt_ms: float | None = None  # For a decoder, the time to the first token.


def open_session(engine: str, model: Path | bytes, threads: int) -> Any:
    """For lampo and onnxruntime, which share an API and optimise fully by default."""
    module = importlib.import_module(package_of(engine))
    options = module.SessionOptions()
    options.intra_op_num_threads = threads
    if engine == EXACT:
        options.add_session_config_entry("session.x64quantprecision", "1")
    source = str(model) if isinstance(model, Path) else model
    return module.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def package_of(engine: str) -> str:
    return "onnxruntime" if engine == EXACT else engine


def _session_loader(engine: str) -> Load:
    importlib.import_module(package_of(engine))
    return lambda path, threads: partial(open_session(engine, path, threads).run, None)


def _openvino_loader() -> Load:
    # Importing its model converter, which is optional and unused here, sends usage statistics.
    modules: dict[str, Any] = sys.modules
    modules["openvino.tools.ovc"] = None
    core = importlib.import_module("openvino").Core()
    core.get_versions("CPU")  # Loads the CPU plugin, which is part of importing.

    def load(path: Path, threads: int) -> Run:
        settings = {
            "INFERENCE_PRECISION_HINT": "f32",  # The default is bfloat16 where the CPU has it.
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_HYPER_THREADING": True,  # Otherwise it may take fewer threads than the others.
        }
        request = core.compile_model(str(path), "CPU", settings).create_infer_request()
        return lambda feeds: request.infer(feeds, share_inputs=True, share_outputs=True).to_tuple()

    return load


# Each imports its engine and returns the function that loads a model with it.
ENGINES: dict[str, Callable[[], Load]] = {
    "lampo": partial(_session_loader, "lampo"),
    "onnxruntime": partial(_session_loader, "onnxruntime"),
    "openvino": _openvino_loader,
}


def memory_mb(field: str) -> float:
    """One of this process's memory figures, which Linux gives in KiB."""
    lines = Path("/proc/self/status").read_text().splitlines()
    line = next(line for line in lines if line.startswith(f"{field}:"))
    return int(line.split()[1]) * 1024 / 1e6


def measure(
    load: Load, path: Path, threads: int, feeds: Feeds, turns: Iterable[float]
) -> tuple[Measurement, Sequence[Array]]:
    """Loads the model and runs it for each turn's seconds. Also returns the last run's outputs."""
    resident = memory_mb("VmRSS")
    start = time.perf_counter()
    run = load(path, threads)
    outputs = run(feeds)
    first_result = time.perf_counter() - start

    latencies: list[float] = []
    for seconds in turns:
        deadline, end = time.perf_counter() + seconds, -math.inf
        while end < deadline:
            del outputs  # Or the peak would count two runs' outputs.
            start = time.perf_counter()
            outputs = run(feeds)
            end = time.perf_counter()
            latencies.append(end - start)

    added = memory_mb("VmHWM") - resident
    return Measurement(statistics.median(latencies) * 1e3, first_result * 1e3, added), outputs


def measure_decoding(
    engine: str, path: Path, threads: int, prompt: list[int], count: int, turns: Iterable[float]
) -> tuple[Measurement, Sequence[Array]]:
    """In each turn, generates one token from the prompt and `count` more. Also returns them."""
    resident = memory_mb("VmRSS")
    start = time.perf_counter()
    generate = partial(greedy.GENERATORS[engine], open_session(engine, path, threads))
    tokens = list(generate(prompt[:2], 2))
    first_result = time.perf_counter() - start

    prompt_times, token_times = [], []
    for _ in turns:
        start = time.perf_counter()
        stream = generate(prompt, 1 + count)
        tokens = [next(stream)]
        middle = time.perf_counter()
        tokens += stream
        token_times.append((time.perf_counter() - middle) / count)
        prompt_times.append(middle - start)

    token_ms, prompt_ms = (statistics.median(times) * 1e3 for times in (token_times, prompt_times))
    added = memory_mb("VmHWM") - resident
    return Measurement(token_ms, first_result * 1e3, added, prompt_ms), [np.array(tokens)]


def _requested_turns() -> Iterator[float]:
    while True:
        print(f"\n{DONE.decode()}", flush=True)  # An engine may have left a line unfinished.
        line = sys.stdin.readline()
        if not line:
            return
        yield float(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=[*ENGINES, EXACT])
    parser.add_argument("model", type=Path)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--inputs", type=Path, required=True, help="the .npz file to read")
    parser.add_argument("--outputs", type=Path, required=True, help="the .npz file to write")
    parser.add_argument("--measurement", type=Path, required=True, help="the .json file to write")
    parser.add_argument("--new-tokens", type=int, default=0, help="decode, from input_ids")
    args = parser.parse_args()

    with np.load(args.inputs) as archive:
        feeds = dict(archive)
    load = _session_loader(EXACT) if args.engine == EXACT else ENGINES[args.engine]()
    if args.new_tokens:
        prompt = feeds["input_ids"][0].tolist()
        measurement, outputs = measure_decoding(
            args.engine, args.model, args.threads, prompt, args.new_tokens, _requested_turns()
        )
    else:
        measurement, outputs = measure(load, args.model, args.threads, feeds, _requested_turns())
    np.savez(args.outputs, *outputs)
    args.measurement.write_text(json.dumps(asdict(measurement)))


if __name__ == "__main__":
    main()
