"""The folders of src/lampo include only what lies below them."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src" / "lampo"
LAYERS = [
    "base", "proto", "tensor", "symbolic", "op", "graph", "shapes", "check", "edit", "gradients",
    "plan", "precision", "passes", "cache", "runtime", "state", "builder", "cpu", "builtins",
    "testing", "ops",
]  # fmt: skip
# Headers of cpu/ whose types and constants need no code, which a build without kernels may use.
PLAIN_CPU_HEADERS = {
    "lampo/cpu/scratch.h",
    "lampo/cpu/scratch_integer.h",
    "lampo/cpu/scratch_nibbles.h",
    "lampo/cpu/scratch_separable.h",
    "lampo/cpu/activation.h",
    "lampo/cpu/coding.h",
    "lampo/cpu/coded_elementwise.h",
}


def allowed(path, header):
    """Whether the file at `path`, relative to src/lampo, may include `header`."""
    folder, name = path.parts[0], path.name
    if header.startswith("hwy/"):
        return folder == "cpu"
    if not header.startswith("lampo/") or len(path.parts) == 1:
        return True
    target = header.split("/")[1]
    if folder == "cpu":
        return target in ("base", "cpu")
    if folder == "ops" and target == "testing":
        return "cases" in name
    if folder == "ops" and name.startswith(("schema", "shape", "attrs")) and target == "cpu":
        return header in PLAIN_CPU_HEADERS
    return target in LAYERS and LAYERS.index(target) <= LAYERS.index(folder)


def test_every_folder_has_a_layer():
    assert {path.name for path in SOURCE.iterdir() if path.is_dir()} == set(LAYERS)


def test_no_file_includes_a_layer_above_it():
    includes = [
        (path.relative_to(SOURCE), header)
        for path in SOURCE.rglob("*.*")
        for header in re.findall(r'^#include ["<](.*)[">]', path.read_text("utf-8"), re.MULTILINE)
    ]
    assert len(includes) > 500
    assert [f"{path}: {header}" for path, header in includes if not allowed(path, header)] == []


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("tensor/tensor.h", "lampo/op/schema.h"),
        ("runtime/session.cc", "lampo/ops/tensor/gather/attrs.h"),
        ("cpu/gemm.cc", "lampo/tensor/tensor.h"),
        ("ops/tensor/gather/kernel.cc", "hwy/highway.h"),
        ("ops/tensor/gather/kernel.cc", "lampo/testing/cases.h"),
        ("ops/tensor/gather/shape.cc", "lampo/cpu/gemm.h"),
    ],
)
def test_the_rule_refuses(path, header):
    assert not allowed(Path(path), header)


def test_every_operator_source_belongs_to_a_library():
    """CMake picks files by depth and by the start of their names, and would skip any other."""
    parts = ("schema", "shape", "kernel", "fusion", "gradient", "cases")
    sources = [path.relative_to(SOURCE / "ops") for path in (SOURCE / "ops").rglob("*.cc")]
    assert [p for p in sources if len(p.parts) != 3 or not p.name.startswith(parts)] == []
