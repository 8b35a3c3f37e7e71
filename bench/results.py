"""What the benchmark found: agreement of outputs, medians, ratios, and their Markdown tables."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from models import Array
from worker import Measurement

REFERENCE = "onnxruntime"
NAMES = {"lampo": "Lampo", "onnxruntime": "onnxruntime", "openvino": "OpenVINO"}

# Summing in another order moves these models' outputs by about 1e-6 of the largest one.
TOLERANCE = 1e-4

# The fields of Measurement. Less is better in each.
METRICS = {
    "latency_ms": "Latency, ms",
    "first_result_ms": "File to first result, ms",
    "memory_mb": "Peak memory added, MB",
}


def _array_difference(actual: Array, expected: Array) -> float:
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        return math.inf
    if expected.dtype.kind != "f":
        return 0.0 if np.array_equal(actual, expected) else math.inf
    finite = np.isfinite(expected)
    if not np.array_equal(actual[~finite], expected[~finite], equal_nan=True):
        return math.inf
    wanted = expected[finite].astype(np.float64)
    gap = float(np.abs(actual[finite] - wanted).max(initial=0))
    scale = float(np.abs(wanted).max(initial=0))
    if gap == 0:
        return 0.0
    return gap / scale if scale > 0 and math.isfinite(gap) else math.inf


def difference(actual: Sequence[Array], expected: Sequence[Array]) -> float:
    """The largest difference over the largest expected magnitude, in the worst output.

    Infinite, never NaN, when counts, shapes, types, integers or non-finite values differ.
    """
    if len(actual) != len(expected):
        return math.inf
    return max(map(_array_difference, actual, expected), default=0.0)


def relative_error(actual: Array, expected: Array) -> float:
    """The root mean square of the difference over that of `expected`; infinite, never NaN."""
    if actual.shape != expected.shape:
        return math.inf
    wanted = expected.astype(np.float64)
    error = float(np.linalg.norm(actual - wanted) / np.linalg.norm(wanted))
    return math.inf if math.isnan(error) else error


@dataclass
class Result:
    """One engine's rounds on one model with one number of threads."""

    rounds: list[Measurement] = field(default_factory=list)
    difference: float | None = None  # From the reference's outputs, in the worst round.
    error: str | None = None
    quantisation_error: float | None = None  # An int8 model's relative error against float32.

    def problem(self) -> str | None:
        """Why this result fails the benchmark, if it does."""
        if self.error is not None:
            return self.error
        if self.difference is not None and self.difference > TOLERANCE:
            return f"outputs differ from {REFERENCE}'s by {self.difference:.1e}"
        return None

    def median(self, metric: str) -> float | None:
        """The median over the rounds; None after a problem, as a wrong answer has no speed."""
        if self.problem() is not None:
            return None
        return float(statistics.median(getattr(measured, metric) for measured in self.rounds))


@dataclass
class Row:
    """Every engine's result on one model with one number of threads."""

    model: str
    threads: int
    results: dict[str, Result]

    def ratio(self, metric: str, subject: str, peer: str) -> float | None:
        """The peer's figure over the subject's: above 1, the subject is ahead."""
        ours, theirs = self.results[subject].median(metric), self.results[peer].median(metric)
        return theirs / ours if ours and theirs else None


def geometric_mean(ratios: Sequence[float | None]) -> float | None:
    """None if any ratio is missing, since leaving a model out could flatter an engine."""
    known = [ratio for ratio in ratios if ratio is not None]
    return statistics.geometric_mean(known) if known and len(known) == len(ratios) else None


def problems(rows: Sequence[Row]) -> list[str]:
    """One line for each engine that failed or gave other outputs than the reference."""
    return [
        f"{row.model}, {describe_threads(row.threads)}, {engine}: {problem}"
        for row in rows
        for engine, result in row.results.items()
        if (problem := result.problem()) is not None
    ]


def describe_threads(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def cell(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def figure(value: float | None) -> str:
    """At least three significant digits, without an exponent."""
    decimals = max(0, 2 - math.floor(math.log10(value))) if value else 0
    return cell(value, f",.{decimals}f")


def _table(title: str, header: list[str], lines: list[list[str]]) -> str:
    """A Markdown table, padded so that it also reads well in a terminal."""
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def render(cells: list[str]) -> str:
        padded = [cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])]
        return f"| {' | '.join(padded)} |"

    return "\n".join([f"### {title}", "", *map(render, [header, rule, *lines])])


def _metric_table(rows: Sequence[Row], metric: str, engines: Sequence[str]) -> str:
    subject, *peers = engines
    lines = []
    for threads in sorted({row.threads for row in rows}):
        group = [row for row in rows if row.threads == threads]
        for row in group:
            figures = [figure(row.results[engine].median(metric)) for engine in engines]
            ratios = [cell(row.ratio(metric, subject, peer), ".2f") for peer in peers]
            lines.append([row.model, str(threads), *figures, *ratios])
        if peers:
            means = [
                cell(geometric_mean([row.ratio(metric, subject, peer) for row in group]), ".2f")
                for peer in peers
            ]
            lines.append(["**geometric mean**", str(threads), *[""] * len(engines), *means])
    header = ["model", "threads", *engines, *(f"{peer} / {subject}" for peer in peers)]
    return _table(METRICS[metric], header, lines)


def _difference_table(rows: Sequence[Row], engines: Sequence[str]) -> str:
    lines = [
        [row.model, str(row.threads)]
        + [cell(row.results[engine].difference, ".1e") for engine in engines]
        for row in sorted(rows, key=lambda row: row.threads)
    ]
    title = f"Largest difference from {REFERENCE} over largest output (limit {TOLERANCE:.0e})"
    return _table(title, ["model", "threads", *engines], lines)


def markdown(rows: Sequence[Row], engines: Sequence[str]) -> str:
    """A table for each metric, with ratios against the first engine, and one for agreement."""
    sections = [_metric_table(rows, metric, engines) for metric in METRICS]
    if checked := [engine for engine in engines if engine != REFERENCE]:
        sections.append(_difference_table(rows, checked))
    if found := problems(rows):
        sections.append("### Failures\n\n" + "\n".join(f"- {line}" for line in found))
    return "\n\n".join(sections)
