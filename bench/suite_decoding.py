"""The decoding suite's engines, its check of their tokens and its table."""

from collections.abc import Mapping, Sequence
from functools import cache

import onnx

import publish
from accuracy import wrong_token
from greedy import HEAD_SIZE, PAST
from results import REFERENCE, Row, cell, describe_threads, figure, geometric_mean
from rounds import Judge, Outputs
from suites import Workload

ENGINES = ("lampo", REFERENCE)

# For one token, these read one row of their tables.
_LOOKUPS = {"Gather", "GatherBlockQuantized", "GroupQueryAttention", "RotaryEmbedding"}


def judge(workload: Workload) -> Judge:
    """Fails Lampo if its tokens are neither onnxruntime's nor as good by onnxruntime's logits."""
    prompt = workload.feeds["input_ids"][0].tolist()

    @cache
    def problem(tokens: tuple[int, ...]) -> str | None:
        if len(tokens) != 1 + workload.new_tokens:
            return f"it gave {len(tokens)} tokens"
        return wrong_token(workload.path, prompt, tokens)

    def check(row: Row, outputs: Outputs) -> None:
        tokens = {engine: tuple(found[0].tolist()) for engine, found in outputs.items()}
        if "lampo" in tokens and tokens["lampo"] != tokens.get(REFERENCE):
            row.results["lampo"].error = problem(tokens["lampo"])

    return check


def bytes_per_token(workload: Workload) -> float:
    """What a token must read: the weights as the file holds them, and the cache at mean length."""
    graph = onnx.load(workload.path).graph
    read = {name for node in graph.node if node.op_type not in _LOOKUPS for name in node.input}
    weights = sum(len(tensor.raw_data) for tensor in graph.initializer if tensor.name in read)
    shapes = [v.type.tensor_type.shape.dim for v in graph.input if v.name.startswith(PAST)]
    floats = HEAD_SIZE * sum(shape[1].dim_value for shape in shapes)
    length: int = workload.feeds["input_ids"].shape[1]
    return weights + 4 * floats * (length + (1 + workload.new_tokens) / 2)


def table(rows: Sequence[Row], sizes: Mapping[str, float], bandwidth: Mapping[int, float]) -> str:
    """`sizes` has each model's bytes for a token, and `bandwidth` is by the number of threads."""
    header = ["Lampo / onnxruntime", "threads", "tokens a second", "ratio", "MB a token"]
    header += ["share of bandwidth", "prompt, ms"]
    lines = [header, ["---", *["---:"] * (len(header) - 1)]]
    ratios = [row.ratio("latency_ms", *ENGINES) for row in rows]
    for row, ratio in zip(rows, ratios, strict=True):
        found = [row.results[engine] for engine in ENGINES]
        rates = [ms and 1000 / ms for ms in (result.median("latency_ms") for result in found)]
        limit = bandwidth[row.threads] / sizes[row.model]
        line = [row.model, str(row.threads), " / ".join(map(figure, rates)), cell(ratio, ".2f")]
        line.append(figure(sizes[row.model] / 1e6))
        line.append(" / ".join(cell(rate and rate / limit, ".0%") for rate in rates))
        line.append(" / ".join(figure(result.median("prompt_ms")) for result in found))
        lines.append(line)
    mean = cell(geometric_mean(ratios), ".2f")
    lines.append(["**geometric mean**", "", "", f"**{mean}**", "", "", ""])
    return publish.render(lines)


def note(bandwidth: Mapping[int, float]) -> str:
    rates = (f"{rate / 1e9:.1f} GB/s with {describe_threads(n)}" for n, rate in bandwidth.items())
    return f"Memory was read at {' and '.join(rates)}."
