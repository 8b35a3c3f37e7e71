"""Compares Lampo with onnxruntime, and with OpenVINO when it is installed, side by side.

Each round gives every engine a fresh process, and only one runs at a time. Medians are reported as
Markdown, and a suite that is measured whole is also written to docs/performance.md. Exits with
status 1 if an engine fails or its outputs differ from onnxruntime's. `./dev bench` exports the
models first. Keep the machine otherwise idle.
"""

import argparse
import importlib.metadata
import importlib.util
import json
import math
import os
import platform
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import publish
import results
import suite_decoding
import suite_int8
import worker
from bandwidth import read_bandwidth
from hub import HUB_MODELS
from made_up_inputs import make_up_inputs
from models import DEFAULT_TOKENS, FURTHER_MODELS, MODELS
from results import METRICS, NAMES, REFERENCE, Row
from rounds import Judge, compare_with_reference, measure_row
from suites import (
    CALL,
    DECODING,
    DEFAULT_SUITES,
    INT8,
    MAIN,
    SUITES,
    Suite,
    Workload,
    tiny_workload,
)


def _processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()  # Linux names no model on Arm.


def _version(engine: str) -> str:
    try:
        return importlib.metadata.version(engine)
    except importlib.metadata.PackageNotFoundError:
        return "(development build)"


def _setup(suite: Suite, engines: Sequence[str], seconds: float) -> dict[str, Any]:
    return {
        "suite": suite.name,
        "processor": _processor(),
        "logical_cpus": len(os.sched_getaffinity(0)),
        "versions": {engine: _version(engine) for engine in engines},
        **{name: getattr(suite, name) for name in ("batch", "tokens", "rounds")},
        "seconds": seconds,
    }


def _describe(setup: dict[str, Any]) -> str:
    versions = ", ".join(f"{NAMES[name]} {version}" for name, version in setup["versions"].items())
    rounds = "one round" if setup["rounds"] == 1 else f"{setup['rounds']} rounds"
    return f"{setup['processor']}, {setup['logical_cpus']} logical CPUs; {versions}; {rounds}."


def _records(rows: Sequence[Row]) -> list[dict[str, Any]]:
    return [
        {
            "model": row.model,
            "threads": row.threads,
            "engine": engine,
            **{metric: result.median(metric) for metric in METRICS},
            # JSON has no infinity; "problem" still tells of it.
            "difference": None if result.difference == math.inf else result.difference,
            "quantisation_error": result.quantisation_error,
            "problem": result.problem(),
            "rounds": [asdict(measurement) for measurement in result.rounds],
        }
        for row in rows
        for engine, result in row.results.items()
    ]


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, not {text!r}")
    return int(text)


def _dim(text: str) -> tuple[str, int]:
    name, _, size = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"expected NAME=SIZE, not {text!r}")
    return name, _count(size)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE.onnx", help="other models, on made-up inputs")
    add("--suite", nargs="+", choices=[*SUITES, "others"], help="default: the first three")
    add(
        "--models",
        nargs="+",
        choices=[*MODELS, *FURTHER_MODELS, *HUB_MODELS],
        metavar="NAME",
        help="only these of a suite",
    )
    add("--engines", nargs="+", choices=worker.ENGINES, help=f"{REFERENCE} always runs")
    add("--threads", nargs="+", type=_count, metavar="N", help="default: 1 2; for batch8, 2")
    add("--batch", type=_count, help="default: the suite's, or 1")
    add("--tokens", type=_count, help=f"default: the suite's, or {DEFAULT_TOKENS}")
    add("--dim", type=_dim, action="append", default=[], help="NAME=SIZE, for a file's inputs")
    add(
        "--rounds",
        type=_count,
        help="processes per engine (default: 3 for main, int8 and call, else 1)",
    )
    add("--seconds", type=float, default=0.4, help="of timed runs per round (default: %(default)s)")
    add("--cache", type=Path, help="the folder that export.py wrote, if not the suite's own")
    add("--page", type=Path, default=publish.PAGE, help="default: docs/performance.md")
    add("--no-write", action="store_true", help="leave that page as it is")
    add("--json", type=Path, metavar="FILE", help="also write every measurement to this file")
    return parser


def _engines(requested: list[str] | None) -> list[str]:
    installed = [engine for engine in worker.ENGINES if importlib.util.find_spec(engine)]
    wanted = {REFERENCE, *(requested or ["lampo", *installed])}
    if missing := sorted(wanted.difference(installed)):
        raise ValueError(f"not installed for {sys.executable}: {', '.join(missing)}")
    return [engine for engine in installed if engine in wanted]


def _default_suites(args: argparse.Namespace) -> list[Suite]:
    if args.files or args.cache or args.batch or args.tokens or "lampo" not in args.engines:
        return [MAIN]
    suites = [MAIN]
    for suite in (INT8, DECODING):
        if all(model.path(suite.cache).is_file() for model in suite.models):
            suites.append(suite)
        else:  # Unlike the main suite's, its models need a network.
            print(f"Leaving out the {suite.name} suite, whose models are missing", file=sys.stderr)
    return suites


def _suites(args: argparse.Namespace) -> list[Suite]:
    """The suites that were asked for, changed as the options say."""
    named = args.suite or [suite.name for suite in _default_suites(args)]
    chosen = [
        suite
        for name, suite in SUITES.items()
        if name in named or ("others" in named and suite not in DEFAULT_SUITES)
    ]
    if args.files and args.suite:
        raise ValueError("give files or --suite, not both")
    if args.models or args.files:
        wanted = set(args.models or [])
        if stray := wanted - {model.name for suite in chosen for model in suite.models}:
            raise ValueError(f"not in the suite: {', '.join(sorted(stray))}")
        chosen = [
            replace(suite, models=tuple(model for model in suite.models if model.name in wanted))
            for suite in chosen
        ]
        chosen = [suite for suite in chosen if suite.models or args.files]
    fields = ("cache", "batch", "tokens", "threads", "rounds")
    changes = {name: getattr(args, name) for name in fields if getattr(args, name)}
    return [replace(suite, **changes) for suite in chosen]


def _workloads(suite: Suite, args: argparse.Namespace, scratch: Path) -> list[Workload]:
    workloads = [tiny_workload(scratch)] if suite.name == CALL.name else suite.workloads()
    for path in args.files:
        try:
            feeds = make_up_inputs(path, suite.batch, suite.tokens, dict(args.dim))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        workloads.append(Workload(str(path), path, feeds))
    return workloads


def _is_for_the_page(args: argparse.Namespace) -> bool:
    """Whether the options leave the suites as the page describes them."""
    changed = args.files or args.models or args.batch or args.tokens or args.cache
    return not changed and not args.no_write and "lampo" in args.engines


def _measure(
    suite: Suite,
    workloads: list[Workload],
    engines: Sequence[str],
    seconds: float,
    judge_of: Callable[[Workload], Judge],
) -> list[Row]:
    cases = [(workload, threads) for workload in workloads for threads in sorted({*suite.threads})]
    judges = {workload.path: judge_of(workload) for workload in workloads}
    rows = []
    for number, (workload, threads) in enumerate(cases, start=1):
        step = f"[{number}/{len(cases)}] {workload.title}, {results.describe_threads(threads)}"
        print(step, file=sys.stderr)
        rows.append(
            measure_row(workload, threads, engines, suite.rounds, seconds, judges[workload.path])
        )
    return rows


def _run_hub_suite(
    suite: Suite, workloads: list[Workload], args: argparse.Namespace
) -> dict[str, Any]:
    """As _run_suite, for the two that have their own engines, checks and tables."""
    start = time.perf_counter()
    setup = _setup(suite, ["lampo", REFERENCE], args.seconds)
    if suite.name == INT8.name:
        rows = _measure(suite, workloads, suite_int8.ENGINES, args.seconds, suite_int8.judge)
        table, note = suite_int8.table(rows), ""
    else:
        # Measured at both ends, since a busy neighbour can only lower it.
        before = {threads: read_bandwidth(threads) for threads in sorted({*suite.threads})}
        rows = _measure(suite, workloads, suite_decoding.ENGINES, 0, suite_decoding.judge)
        bandwidth = {
            threads: max(first, read_bandwidth(threads)) for threads, first in before.items()
        }
        setup["read_bytes_per_second"] = bandwidth
        sizes = {work.title: suite_decoding.bytes_per_token(work) for work in workloads}
        table, note = suite_decoding.table(rows, sizes, bandwidth), suite_decoding.note(bandwidth)
    parts = [table, publish.paragraph(f"{_describe(setup)} {note}")]
    problems = results.problems(rows)
    took = f"It took {time.perf_counter() - start:.0f} s."
    print(f"## {suite.title}", *parts, took, *problems, sep="\n\n", end="\n\n", flush=True)
    if _is_for_the_page(args) and not problems:
        publish.write_block(args.page, suite.name, parts)
        print(f"Wrote the {suite.name} suite to {args.page}", file=sys.stderr)
    return setup | {"results": _records(rows)}


def _run_suite(suite: Suite, workloads: list[Workload], args: argparse.Namespace) -> dict[str, Any]:
    """Measures and reports a suite, and returns its part of the JSON."""
    if suite.name in (INT8.name, DECODING.name):
        return _run_hub_suite(suite, workloads, args)
    start = time.perf_counter()
    rows = _measure(suite, workloads, args.engines, args.seconds, lambda _: compare_with_reference)
    setup = _setup(suite, args.engines, args.seconds)
    print(f"## {'Files' if args.files else suite.title}\n\n{_describe(setup)}")
    print(
        f"Batch {suite.batch}, {suite.tokens} tokens; it took {time.perf_counter() - start:.0f} s."
    )
    print(f"A ratio above 1 means that {args.engines[0]} is ahead.\n")
    print(results.markdown(rows, args.engines), end="\n\n", flush=True)
    # A model that OpenVINO cannot run only leaves a gap in the table.
    sound = all(row.results[name].problem() is None for row in rows for name in args.engines[:2])
    if _is_for_the_page(args) and sound:
        publish.publish(args.page, suite, rows, args.engines, _describe(setup))
        print(f"Wrote the {suite.name} suite to {args.page}", file=sys.stderr)
    return setup | {"results": _records(rows)}


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            args.engines = _engines(args.engines)
            work = [(suite, _workloads(suite, args, Path(scratch))) for suite in _suites(args)]
            if _is_for_the_page(args):  # Better to find a missing mark before measuring.
                for suite, _ in work:
                    publish.replace_block(args.page.read_text("utf-8"), suite.name, "")
        except (ValueError, OSError) as error:
            parser.error(str(error))
        reports = [_run_suite(suite, workloads, args) for suite, workloads in work]
    print(f"Measuring took {time.perf_counter() - start:.0f} s in all", file=sys.stderr)

    if args.json:
        args.json.parent.mkdir(parents=True, exist_ok=True)
        args.json.write_text(json.dumps({"suites": reports}, indent=2) + "\n")
    return int(any(record["problem"] for report in reports for record in report["results"]))


if __name__ == "__main__":
    # Leaving by an exception ends the workers, which may be stopped and would stay so.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(main())
