"""Writes a suite's table, and the main suite's chart, into docs/performance.md."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import chart
from results import NAMES, REFERENCE, Row, cell, describe_threads, figure, geometric_mean
from suites import CALL, MAIN, Suite

PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"


def _columns(suite: Suite, rows: Sequence[Row]) -> list[tuple[str, str, list[Row]]]:
    """Each column's heading, metric and rows."""
    unit = "µs" if suite.name == CALL.name else "ms"
    columns = []
    for threads in sorted({row.threads for row in rows}):
        group = [row for row in rows if row.threads == threads]
        columns.append((f"{describe_threads(threads)}, {unit}", "latency_ms", group))
    if suite.name == MAIN.name:
        columns.append(("file to first result, ms", "first_result_ms", group))
        columns.append(("peak memory added, MB", "memory_mb", group))
    return columns


def render(lines: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, break_on_hyphens=False)


def table(suite: Suite, rows: Sequence[Row], engines: Sequence[str]) -> str:
    """One line for each model, with every engine in a cell, and then the ratios."""
    subject, *peers = engines
    columns = _columns(suite, rows)
    scale = 1000 if suite.name == CALL.name else 1

    def figures(row: Row, metric: str) -> str:
        medians = (row.results[engine].median(metric) for engine in engines)
        return " / ".join(figure(median and median * scale) for median in medians)

    lines = [
        [" / ".join(NAMES[engine] for engine in engines), *(heading for heading, _, _ in columns)],
        ["---", *["---:"] * len(columns)],
    ]
    for index, row in enumerate(columns[0][2]):
        lines.append([row.model, *(figures(group[index], metric) for _, metric, group in columns)])
    for peer in peers:
        ratios = [[row.ratio(name, subject, peer) for row in group] for _, name, group in columns]
        means = [cell(geometric_mean(found), ".2f") for found in ratios]
        line = [f"ratio to {NAMES[peer]}" + (", geometric mean" if suite.models else ""), *means]
        lines.append([f"**{text}**" for text in line] if peer == REFERENCE else line)
        if peer == REFERENCE and suite.models:
            lowest = (min(ratio or 0 for ratio in found) for found in ratios)
            lines.append(["the lowest of those ratios", *(f"{ratio:.2f}" for ratio in lowest)])
    return render(lines)


def replace_block(page: str, name: str, text: str) -> str:
    """Puts `text` between the page's two marks for `name`. Raises ValueError if it has none."""
    opening, closing = f"<!-- bench {name} -->", f"<!-- end of bench {name} -->"
    before, _, rest = page.partition(opening)
    _, found, after = rest.partition(closing)
    if not found:
        raise ValueError(f"the page lacks the marks {opening} and {closing}")
    return f"{before}{opening}\n{text}\n{closing}{after}"


def write_block(page: Path, name: str, parts: Sequence[str]) -> None:
    text = replace_block(page.read_text("utf-8"), name, "\n\n".join(["", *parts, ""])[1:-1])
    page.write_text(text, "utf-8")


def publish(
    page: Path, suite: Suite, rows: Sequence[Row], engines: Sequence[str], setup: str
) -> None:
    """Rewrites the suite's part of the page. `setup` says where and how it was measured."""
    worst = max(row.results[engines[0]].difference or 0.0 for row in rows)
    note = f"{setup} The largest difference from {REFERENCE} was {worst:.1e} of the largest output."
    parts = [table(suite, rows, engines), paragraph(note)]
    picture = page.with_suffix(".svg")
    if suite.name == MAIN.name:
        parts.insert(0, f"![The table below, as ratios to {REFERENCE}]({picture.name})")
    write_block(page, suite.name, parts)
    if suite.name == MAIN.name:
        picture.write_text(chart.svg(rows, engines), "utf-8")
