"""Keeps the public names as they were released: compares them with a table.

A line of the table is a Python name, with its parameters or its value; a base of an exception; a
verb or a flag of the command; or a C++ header and a name in it, from docs/cpp.md. None may go. A
function may only gain parameters that have defaults.
"""

import argparse
import ast
import dataclasses
import enum
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import lampo
from lampo import _core

ROOT = Path(__file__).resolve().parents[1]
TABLE = ROOT / "tests" / "public_api.txt"
HEADER = """\
# The public names. None may go, and a function may only gain parameters that have defaults.
# `./dev generate` adds new ones. The functions of lampo.ops are held by frozen_opsets.txt.
"""

# A name, and what follows it on its line: "(parameters)", " = value" or nothing.
Entry = tuple[str, str]


def public_modules() -> list[ModuleType]:
    found = [module.name for module in pkgutil.walk_packages(lampo.__path__, "lampo.")]
    return [importlib.import_module(name) for name in ["lampo", *found] if "._" not in name]


def default_text(value: object) -> str:
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    plain = value is None or isinstance(value, bool | int | float | str) or value == ()
    return repr(value) if plain else "..."


def parse_parameters(text: str) -> ast.arguments:
    function = ast.parse(f"def f{text}: ...").body[0]
    assert isinstance(function, ast.FunctionDef)
    return function.args


def parameters_of(function: Any) -> str:
    if type(function).__name__ in ("nb_method", "nb_func"):  # these have only a docstring
        arguments = parse_parameters("(" + function.__doc__.splitlines()[0].partition("(")[2])
        for node in ast.walk(arguments):
            if isinstance(node, ast.arg):
                node.annotation = None
        return f"({ast.unparse(arguments)})"
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return ""

    class Text(str):
        __repr__ = str.__str__

    bare = [
        p.replace(
            annotation=p.empty,
            default=p.empty if p.default is p.empty else Text(default_text(p.default)),
        )
        for p in signature.parameters.values()
    ]
    return str(inspect.Signature(bare))


def is_only_returned(cls: type) -> bool:
    """Whether users get instances from Lampo, so that the constructor is not public."""
    record = getattr(cls, "__dataclass_params__", None)
    handles = ("BackendRep", "BuiltNode", "BuiltValue", "TestCase")
    is_report = record is not None and record.frozen and record.init
    return cls.__name__ in handles or (is_report and not cls.__module__.startswith("lampo.onnx"))


def class_entries(name: str, cls: type, seen: set[type]) -> Iterator[Entry]:
    if issubclass(cls, BaseException):
        yield name, ""
        public = (base for base in cls.__mro__[1:-3] if not base.__name__.startswith("_"))
        yield from ((f"{name} is {base.__name__}", "") for base in public)
    elif issubclass(cls, enum.Enum):
        yield name, ""
        yield from ((f"{name}.{key}", f" = {x.value!r}") for key, x in cls.__members__.items())
    elif cls in seen or issubclass(cls, _core.Message):  # ONNX's format fixes a message's fields
        yield name, ""
    else:
        seen.add(cls)
        yield name, "" if is_only_returned(cls) else parameters_of(cls)
        fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
        for key in sorted({*dir(cls), *fields, *getattr(cls, "__annotations__", ())}):
            if not key.startswith("_"):
                member = None if key in fields else getattr(cls, key, None)
                yield from object_entries(f"{name}.{key}", member, seen)


def object_entries(name: str, value: object, seen: set[type]) -> Iterator[Entry]:
    if isinstance(value, type):
        yield from class_entries(name, value, seen)
    else:
        yield name, parameters_of(value) if callable(value) else ""


def python_entries() -> Iterator[Entry]:
    seen: set[type] = set()
    for module in public_modules():
        yield module.__name__, ""
        if module is not lampo.ops:
            for key in getattr(module, "__all__", ()):
                yield from object_entries(f"{module.__name__}.{key}", getattr(module, key), seen)


def command_entries(program: Path) -> Iterator[Entry]:
    def help_of(*verb: str) -> str:
        return subprocess.check_output([program, *verb, "--help"], text=True)

    for verb in ["", *re.findall(r"^  (\w+) ", help_of().partition("Verbs:")[2], re.MULTILINE)]:
        command = f"$ lampo {verb}".strip()
        yield command, ""
        for names in re.findall(r"^  (-[-\w,]+)", help_of(*verb.split()), re.MULTILINE):
            yield from ((f"{command} {flag}", "") for flag in names.split(","))


def cpp_entries() -> Iterator[Entry]:
    """A name counts if one of the headers in its row of the table has it."""
    page = (ROOT / "docs/cpp.md").read_text("utf-8")
    for row in re.findall(r"^\|.*\.h`.*\|$", page, re.MULTILINE):
        *_, headers, names, _ = row.split("|")
        for header in re.findall(r"`(?:lampo/)?([\w/]+\.h)`", headers):
            if (path := ROOT / "src/lampo" / header).exists():
                yield f"<lampo/{header}>", ""
                words = set(re.findall(r"\w+", re.sub(r"//.*", "", path.read_text("utf-8"))))
                found = words & set(re.findall(r"`(\w+)`", names))
                yield from ((f"lampo::{name}", "") for name in found)


def accepts_every_call(new_text: str, old_text: str) -> bool:
    """Whether each call that fitted the old parameters means the same with the new ones."""

    def outline(text: str) -> tuple[ast.arguments, list[str], dict[str, str | None]]:
        a = parse_parameters(text)
        ordered = [p.arg for p in a.posonlyargs + a.args]
        values = [None] * (len(ordered) - len(a.defaults)) + a.defaults + a.kw_defaults
        names = ordered + [p.arg for p in a.kwonlyargs]
        texts = [None if value is None else ast.unparse(value) for value in values]
        return a, ordered, dict(zip(names, texts, strict=True))

    old, old_order, old_defaults = outline(old_text)
    new, new_order, new_defaults = outline(new_text)
    return (
        new_order[: len(old_order)] == old_order
        and len(new.posonlyargs) <= len(old.posonlyargs)
        and (not old.vararg or (bool(new.vararg) and new_order == old_order))
        and (not old.kwarg or bool(new.kwarg))
        and all(n in new_defaults and v in (None, new_defaults[n]) for n, v in old_defaults.items())
        and all(n in old_defaults or v is not None for n, v in new_defaults.items())
    )


def breaches(frozen: dict[str, str], current: dict[str, str]) -> Iterator[str]:
    for name, old in frozen.items():
        new = current.get(name)
        if new is None:
            yield f"{name} is gone"
        elif old not in ("", new) and not (
            old[0] == new[:1] == "(" and accepts_every_call(new, old)
        ):
            yield f"{name} has changed\n  from {old.strip()}\n  to   {new.strip()}"


def read_table(path: Path) -> dict[str, str]:
    return dict(re.findall(r"^([^#\n].*?)(\(.*| = .*|)$", path.read_text("utf-8"), re.MULTILINE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the lampo command")
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--add", action="store_true", help="write the lines that the table lacks")
    arguments = parser.parse_args()
    current = dict([*python_entries(), *command_entries(arguments.program), *cpp_entries()])
    if found := list(breaches(read_table(arguments.table), current)):
        sys.exit("\n".join(found))
    if arguments.add:
        lines = [f"{name}{rest}\n" for name, rest in sorted(current.items())]
        arguments.table.write_text(HEADER + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
