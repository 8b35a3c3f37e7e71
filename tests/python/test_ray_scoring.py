"""examples/ray_scoring scores a data set on a local Ray instance."""

import sys

import numpy as np
import onnxruntime
import pyarrow as pa
import pyarrow.parquet as pq

from built_tree import run
from small_models import DIGITS, ROOT


def test_every_row_keeps_its_id_and_gets_onnxruntimes_scores(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_worker_niceness", "0")  # Or the other tests would starve its workers.
    peer = onnxruntime.InferenceSession(DIGITS)
    images = np.random.default_rng(0).random((300, *peer.get_inputs()[0].shape[1:]), np.float32)
    (tmp_path / "in").mkdir()
    for number, ids in enumerate(np.array_split(np.arange(len(images)), 3)):
        columns = {"id": ids, "image": pa.FixedShapeTensorArray.from_numpy_ndarray(images[ids])}
        pq.write_table(pa.table(columns), tmp_path / "in" / f"{number}.parquet")

    script = ROOT / "examples/ray_scoring/score.py"
    run(sys.executable, script, DIGITS, tmp_path / "in", tmp_path / "out", "--batch-size=64")

    scored = pq.read_table(tmp_path / "out").sort_by("id")
    assert scored.column_names == ["id", "probabilities"]
    assert scored["id"].to_pylist() == list(range(len(images)))
    (expected,) = peer.run(None, {"image": images})
    np.testing.assert_allclose(scored["probabilities"].to_pylist(), expected, atol=1e-5)
