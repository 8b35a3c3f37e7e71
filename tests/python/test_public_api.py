"""What is public stays public, and nothing else looks public."""

import runpy
import subprocess
import sys

import pytest

import lampo
from command_line import PROGRAM
from small_models import ROOT

SCRIPT = ROOT / "scripts/freeze_api.py"
freeze_api = runpy.run_path(str(SCRIPT))


def check(*arguments):
    command = [sys.executable, SCRIPT, "--program", PROGRAM, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_every_released_name_is_still_there():
    result = check()
    assert (result.returncode, result.stderr) == (0, "")


def test_a_loss_of_any_kind_is_reported_and_not_written_over(tmp_path):
    lost = ["lampo.gone", "$ lampo run --gone", "lampo::Gone", "lampo.FileError is KeyError"]
    changed = ["lampo.get_device(index)", "lampo.ExecutionMode.ORT_PARALLEL = 7"]
    kept = ["lampo.get_available_providers()", "$ lampo run -o", "lampo::Session"]
    text = "\n".join(lost + changed + kept)
    (tmp_path / "table").write_text(text)
    result = check("--table", tmp_path / "table", "--add")
    assert result.returncode == 1
    assert [line for line in result.stderr.splitlines() if line[0] != " "] == [
        *(f"{name} is gone" for name in lost),
        "lampo.get_device has changed",
        "lampo.ExecutionMode.ORT_PARALLEL has changed",
    ]
    assert (tmp_path / "table").read_text() == text


@pytest.mark.parametrize(
    ("new", "fits"),
    [
        ("(a, b=1, *, c=2)", True),
        ("(a=0, b=1, c=2, d=3, **more)", True),
        ("(x, b=1, *, c=2)", False),
        ("(a, d=0, b=1, *, c=2)", False),
        ("(a, b=5, *, c=2)", False),
        ("(a, b, *, c=2)", False),
        ("(a, *, b=1, c=2)", False),
        ("(a, /, b=1, *, c=2)", False),
        ("(a, b=1)", False),
        ("(a, b=1, *, c=2, d)", False),
    ],
)
def test_a_function_may_only_gain_optional_parameters(new, fits):
    assert freeze_api["accepts_every_call"](new, "(a, b=1, *, c=2)") == fits


def test_a_module_shows_exactly_its_public_names():
    modules = freeze_api["public_modules"]()
    for module in modules:
        # A submodule shows in its package once anything has imported it.
        names = {name for name in dir(module) if name[0] != "_"}
        extra = names - set(getattr(module, "__all__", lampo.onnx._messages.__all__))
        assert [name for name in extra if getattr(module, name) not in modules] == [], module
        assert all(hasattr(module, name) for name in getattr(module, "__all__", ()))
