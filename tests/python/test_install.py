"""The sdist is complete, and `pip install` gives a package and a command that work."""

import json
import os
import shutil
import subprocess
import tarfile
import venv
from pathlib import Path

import pytest
from scikit_build_core.build import build_sdist

ROOT = Path(__file__).resolve().parents[2]


def test_the_sdist_holds_the_tracked_sources_and_nothing_that_was_built(tmp_path, monkeypatch):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a Git checkout")
    monkeypatch.chdir(ROOT)
    with tarfile.open(tmp_path / build_sdist(str(tmp_path))) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()} - {"PKG-INFO"}

    def listed(*options):
        return set(subprocess.check_output(["git", "ls-files", *options], text=True).splitlines())

    assert {name for name in listed() - listed("--deleted") if not name.startswith(".")} <= held
    assert held <= listed("--cached", "--others", "--exclude-standard")


def test_an_installed_lampo_runs_a_model(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    options = []
    if shutil.which("ccache"):
        # The same compiler name, flags and relative paths as in `./dev test`, so that its objects
        # are reused.
        environment.setdefault("CXX", "c++")
        environment |= {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path)}
        options = [
            "--config-settings=build-dir=build/test",
            "--config-settings=cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache",
            f"--config-settings=cmake.define.LAMPO_WERROR={os.environ.get('CI', 'OFF')}",
        ]

    def run(program, *arguments, folder=tmp_path):
        command = [tmp_path / "env" / "bin" / program, *arguments]
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    venv.create(tmp_path / "env", with_pip=True)
    # From Git, this installs the last commit.
    run("pip", "install", *options, f"git+{ROOT.as_uri()}" if (ROOT / ".git").exists() else ROOT)

    assert "works in" in run("python", "scripts/try_install.py", folder=ROOT)
    installed = {row["name"] for row in json.loads(run("pip", "list", "--format=json"))}
    assert installed - {"pip", "setuptools"} == {"lampo", "numpy", "ml_dtypes"}
