"""Runs every linter over the checkout. `./dev lint` installs them and calls this."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OPERATORS = ROOT / "src/lampo/ops"
# Enough to outweigh the headers, and few enough to share among cores.
SOURCES_IN_A_GROUP = 60
CPP_FOLDERS = ("src", "python", "tests", "bench", "examples", "fuzz")
SHELL_SCRIPTS = ("dev", ".ci/run", *map(str, sorted((ROOT / "scripts").glob("*.sh"))))
# What Clang does not take from GCC's command lines, or would turn into errors of its own.
DROPPED_FLAGS = ("-fvect-cost-model", "-Werror")


def clang_tool(name: str) -> str:
    """Version 14 where it is installed, since versions disagree about formatting."""
    tool = shutil.which(f"{name}-14") or shutil.which(name)
    if tool is None:
        sys.exit(f"lint: {name} 14 is needed")
    return tool


def passes(title: str, command: list[str]) -> bool:
    print(f"\n==> {title}", flush=True)
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


@dataclass(frozen=True)
class Unit:
    """One of the build's translation units: a source file, or a unity batch of some."""

    path: Path
    flags: tuple[str, ...]

    def sources(self) -> list[Path]:
        if self.path.parent.name != "Unity":
            return [self.path]
        return list(map(Path, re.findall(r'#include "(.*)"', self.path.read_text("utf-8"))))


def translation_units(build: Path) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"])
        is_ours = any(source.is_relative_to(ROOT / folder) for folder in CPP_FOLDERS)
        if not is_ours and (source.parent.name != "Unity" or "_deps" in source.parts):
            continue
        words = shlex.split(entry["command"])
        # CMake ends a command with "-o OBJECT -c SOURCE".
        flags = [word for word in words[1:-4] if not word.startswith(DROPPED_FLAGS)]
        # One instruction set shows all of the vector code.
        flags += ["-Wno-unknown-warning-option", "-DHWY_COMPILE_ONLY_STATIC"]
        units.append(Unit(source, (f"-working-directory={entry['directory']}", *flags)))
    return units


def tidy_groups(units: list[Unit]) -> list[list[Unit]]:
    """Joins the operators' batches, whose names cannot clash, and puts the largest groups first.

    clang-tidy searches the standard library's headers anew in every unit, which for a small one is
    nearly all of its time.
    """

    def size(group: list[Unit]) -> int:
        return sum(len(unit.sources()) for unit in group)

    groups: list[list[Unit]] = []
    open_groups: dict[tuple[str, ...], list[Unit]] = {}
    for unit in units:
        of_operators = all(source.is_relative_to(OPERATORS) for source in unit.sources())
        if unit.path.parent.name != "Unity" or not of_operators:
            groups.append([unit])
            continue
        if unit.flags not in open_groups or size(open_groups[unit.flags]) >= SOURCES_IN_A_GROUP:
            open_groups[unit.flags] = []
            groups.append(open_groups[unit.flags])
        open_groups[unit.flags].append(unit)
    return sorted(groups, key=size, reverse=True)


def tidy_findings(group: list[Unit]) -> str:
    """What clang-tidy objects to, which is empty if it passes."""
    with tempfile.NamedTemporaryFile("w", suffix=".cc", encoding="utf-8") as joined:
        joined.writelines(f'#include "{path}"\n' for unit in group for path in unit.sources())
        joined.flush()
        command = [clang_tool("clang-tidy"), "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
        command += [joined.name if len(group) > 1 else str(group[0].path), "--", *group[0].flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return ""
    if len(group) > 1 and "[clang-diagnostic-error]" in result.stdout:
        print(f"\nThe batches from {group[0].path.name} on do not compile as one", flush=True)
        return "".join(tidy_findings([unit]) for unit in group)
    return result.stdout or result.stderr or f"clang-tidy ended with status {result.returncode}"


def tidy_passes(build: Path, only: str) -> bool:
    # Configures again if sources were added or removed.
    subprocess.run(["cmake", "--build", build, "--target", "build.ninja"], check=True)
    units = [unit for unit in translation_units(build) if only in str(unit.path)]
    groups = tidy_groups(units)
    print(f"\n==> clang-tidy on {len(units)} translation units, in {len(groups)} runs", flush=True)

    def check(group: list[Unit]) -> bool:
        findings = tidy_findings(group)
        print(findings or ".", end="", flush=True)
        return not findings

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return bool(groups) and all(list(pool.map(check, groups)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--fix", action="store_true", help="reformat, and apply ruff's fixes")
    parser.add_argument("--tidy", default="", metavar="TEXT", help="tidy only paths with TEXT")
    args = parser.parse_args()

    cpp_files = [
        str(path.relative_to(ROOT))
        for folder in CPP_FOLDERS
        for pattern in ("*.h", "*.cc")
        for path in sorted((ROOT / folder).rglob(pattern))
    ]
    python = [sys.executable, "-m"]
    format_mode = ["-i"] if args.fix else ["--dry-run", "--Werror"]
    commands = {
        "clang-format": [clang_tool("clang-format"), *format_mode, *cpp_files],
        "ruff check": [*python, "ruff", "check", *(["--fix"] if args.fix else [])],
        "ruff format": [*python, "ruff", "format", *([] if args.fix else ["--check"])],
        "mypy": [*python, "mypy"],
        "shellcheck": ["shellcheck", "--external-sources", *SHELL_SCRIPTS],
    }
    failed = [title for title, command in commands.items() if not passes(title, command)]
    if not tidy_passes(args.build.resolve(), args.tidy):
        failed.append("clang-tidy")
    print(f"\nlint failed: {', '.join(failed)}" if failed else "\nlint passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
