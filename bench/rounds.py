"""Measures engines on one model: each in a fresh process, taking turns at running it.

A shared machine's speed drifts within seconds, so short turns give steadier ratios than long ones.
A process is stopped between its turns, so that its spinning threads cannot slow another.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np

import results
import worker
from models import Array
from results import REFERENCE, Result, Row
from suites import Workload
from worker import Measurement

# Each turn is at least one run, and a median of three ignores one that was disturbed.
TURNS = 3

Outputs = dict[str, list[Array]]  # Of each engine that finished a round.
Judge = Callable[[Row, Outputs], None]  # Notes in the row's results how right the outputs are.


class WorkerError(Exception):
    """An engine's process ended without a measurement."""


class WorkerProcess:
    """A running worker.py, which keeps its files in `folder`."""

    def __init__(
        self, engine: str, work: Workload, threads: int, inputs: Path, folder: Path
    ) -> None:
        self._outputs, self._measurement, self._log = (
            folder / f"{engine}.{suffix}" for suffix in ("npz", "json", "log")
        )
        command = [sys.executable, worker.__file__, engine, str(work.path.absolute())]
        command += [f"--threads={threads}", f"--inputs={inputs}", f"--new-tokens={work.new_tokens}"]
        command += [f"--outputs={self._outputs}", f"--measurement={self._measurement}"]
        # NumPy's BLAS would start threads of its own, which spin for a while.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        with self._log.open("wb") as log:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                command, env=environment, stdin=pipe, stdout=pipe, stderr=log, bufsize=0
            )

    def wait_and_stop(self) -> None:
        """Waits for the first result, or for the end of a turn."""
        assert self._process.stdout is not None
        if worker.DONE not in (line.strip() for line in self._process.stdout):
            raise self._failure()
        self._process.send_signal(signal.SIGSTOP)

    def take_turn(self, seconds: float) -> None:
        assert self._process.stdin is not None
        self._process.send_signal(signal.SIGCONT)
        with suppress(BrokenPipeError):  # The wait reports why the process is gone.
            self._process.stdin.write(f"{seconds}\n".encode())
        self.wait_and_stop()

    def finish(self) -> tuple[Measurement, list[Array]]:
        self._process.send_signal(signal.SIGCONT)
        self._process.communicate()
        if self._process.returncode != 0:
            raise self._failure()
        with np.load(self._outputs) as archive:
            return Measurement(**json.loads(self._measurement.read_text())), list(archive.values())

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def _failure(self) -> WorkerError:
        status = self._process.wait()
        log = self._log.read_text(errors="replace")
        sys.stderr.write(log)
        return WorkerError(
            ": ".join([f"ended with status {status}", *log.strip().splitlines()[-1:]])
        )


def _run_round(row: Row, workload: Workload, engines: Sequence[str], seconds: float) -> Outputs:
    """Adds a measurement or an error to each engine's result, and returns the outputs."""
    # Reading the file puts it in the page cache, so that no engine waits for the disk.
    with workload.path.open("rb") as file:
        while file.read(1 << 20):
            pass

    outputs = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        inputs = folder / "inputs.npz"
        np.savez(inputs, allow_pickle=False, **workload.feeds)
        processes: dict[str, WorkerProcess] = {}
        for step in ["start", *["turn"] * TURNS, "finish"]:
            for engine in engines:
                result = row.results[engine]
                if result.error is not None:
                    continue
                try:
                    if step == "start":
                        process = WorkerProcess(engine, workload, row.threads, inputs, folder)
                        processes[engine] = stack.enter_context(closing(process))
                        process.wait_and_stop()
                    elif step == "turn":
                        processes[engine].take_turn(seconds / TURNS)
                    else:
                        measurement, outputs[engine] = processes[engine].finish()
                        result.rounds.append(measurement)
                except WorkerError as error:
                    result.error = str(error)
    return outputs


def compare_with_reference(row: Row, outputs: Outputs) -> None:
    for engine, actual in outputs.items():
        if engine != REFERENCE and REFERENCE in outputs:
            result = row.results[engine]
            found = results.difference(actual, outputs[REFERENCE])
            result.difference = max(found, result.difference or 0.0)


def measure_row(
    workload: Workload,
    threads: int,
    engines: Sequence[str],
    rounds: int,
    seconds: float,
    judge: Judge,
) -> Row:
    """Runs the rounds, and has each one's outputs judged."""
    row = Row(workload.title, threads, {engine: Result() for engine in engines})
    for number in range(rounds):
        first = number % len(engines)  # So that no engine always goes first.
        outputs = _run_round(row, workload, [*engines[first:], *engines[:first]], seconds)
        times = (f"{name} {row.results[name].rounds[-1].latency_ms:.4g} ms" for name in outputs)
        print(f"  round {number + 1}: {', '.join(times)}", file=sys.stderr)
        judge(row, outputs)
    return row
