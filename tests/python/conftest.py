import os

import pytest

# Before any test imports onnxruntime, which would report its use over the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
