"""The int8 suite's engines, its check of their outputs and its table."""

from collections.abc import Sequence

import publish
from accuracy import less_accurate, strays
from results import REFERENCE, Row, cell, figure, geometric_mean, relative_error
from rounds import Judge, Outputs
from suites import Workload
from worker import EXACT, open_session

ENGINES = ("lampo", EXACT, REFERENCE)


def judge(workload: Workload) -> Judge:
    """Notes each engine's error against the float32 model, and fails Lampo if it is behind."""
    assert workload.original is not None
    (expected,) = open_session(REFERENCE, workload.original, 1).run(None, workload.feeds)

    def check(row: Row, outputs: Outputs) -> None:
        errors = {engine: relative_error(found[0], expected) for engine, found in outputs.items()}
        for engine, error in errors.items():
            row.results[engine].quantisation_error = error
        if "lampo" in errors and EXACT in errors:
            apart = relative_error(outputs["lampo"][0], outputs[EXACT][0])
            problem = less_accurate(errors["lampo"], errors[EXACT]) or strays(apart, errors[EXACT])
            row.results["lampo"].error = problem

    return check


def table(rows: Sequence[Row]) -> str:
    peers = ENGINES[1:]
    header = ["Lampo / onnxruntime, exact / onnxruntime, default", "threads", "ms"]
    header += ["error against float32", "ratio to exact", "ratio to default"]
    lines = [header, ["---", *["---:"] * (len(header) - 1)]]
    for row in rows:
        found = [row.results[engine] for engine in ENGINES]
        times = " / ".join(figure(result.median("latency_ms")) for result in found)
        errors = " / ".join(cell(result.quantisation_error, ".3f") for result in found)
        ratios = [cell(row.ratio("latency_ms", "lampo", peer), ".2f") for peer in peers]
        lines.append([row.model, str(row.threads), times, errors, *ratios])
    means = (geometric_mean([row.ratio("latency_ms", "lampo", p) for row in rows]) for p in peers)
    lines.append(["**geometric mean**", "", "", "", *(f"**{cell(m, '.2f')}**" for m in means)])
    return publish.render(lines)
