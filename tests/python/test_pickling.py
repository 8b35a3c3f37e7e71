"""Sessions, options and errors in other processes."""

import copy
import multiprocessing
import os
import pickle
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest

import lampo
from small_models import SCALE, parse
from spawned import Labelled, result_of, shifted, subtract


def round_trip(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


def save_scale(weights=(1, 2, 3), **options):
    model = parse(SCALE)
    model.graph.initializer[0].CopyFrom(onnx.numpy_helper.from_array(np.float32(weights), "w"))
    onnx.save(model, "m.onnx", **options)


def rewrite(path, content):
    """Replaces a file, with a time that is later whatever the clock's step."""
    Path("new").write_bytes(content)
    os.utime("new", (0, Path("new").stat().st_mtime + 5))
    Path("new").replace(path)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_session_of_any_source_keeps_its_model_and_options(protocol):
    save_scale()
    content = Path("m.onnx").read_bytes()
    options = lampo.SessionOptions(intra_op_num_threads=2, seed=5, memory_limit=1 << 20)
    options.add_session_config_entry("key", "value")
    for source in ["m.onnx", content, onnx.load("m.onnx"), lampo.onnx.load("m.onnx")]:
        session = round_trip(round_trip(lampo.InferenceSession(source, options)), protocol)
        assert result_of(session) == [[2, 3, 4]]
        assert session.get_session_options() == options
        with pytest.raises(lampo.OutOfMemoryError):
            session.run(None, {"x": np.ones((1 << 18, 3), np.float32)})


def test_later_edits_of_a_message_do_not_reach_the_pickle():
    model = lampo.onnx.ModelProto.FromString(parse(SCALE).SerializeToString())
    session = lampo.InferenceSession(model)
    model.graph.node[1].op_type = "Sub"
    assert result_of(copy.deepcopy(session)) == result_of(round_trip(session)) == [[2, 3, 4]]


def test_a_relative_path_outlives_a_change_of_directory():
    save_scale()
    session = lampo.InferenceSession("m.onnx")
    os.chdir("/")
    assert result_of(round_trip(session)) == [[2, 3, 4]]


@pytest.mark.parametrize("name", ["m.onnx", "w.data"])
def test_a_file_may_be_a_copy_but_not_changed_or_missing(name):
    save_scale(save_as_external_data=True, size_threshold=0, location="w.data")
    pickled = pickle.dumps(lampo.InferenceSession("m.onnx"))
    content = Path(name).read_bytes()
    rewrite(name, content)
    assert result_of(pickle.loads(pickled)) == [[2, 3, 4]]
    rewrite(name, content.replace(b"Mul", b"Div") if name == "m.onnx" else bytes(len(content)))
    with pytest.raises(lampo.FileError, match=f"{name}: the file is not the one"):
        pickle.loads(pickled)
    Path(name).unlink()
    with pytest.raises(lampo.MissingFileError, match=name):
        pickle.loads(pickled)


@pytest.mark.parametrize("name", ["m.onnx", "w.data"])
def test_a_session_whose_file_has_changed_or_gone_is_not_pickled(name):
    save_scale(save_as_external_data=True, size_threshold=0, location="w.data")
    session = lampo.InferenceSession("m.onnx")
    time.sleep(0.02)  # files are dated by a clock that lags by up to a tick
    rewrite(name, bytes(12))
    with pytest.raises(lampo.FileError, match=f"{name}: .*has changed"):
        pickle.dumps(session)
    shutil.move(name, "elsewhere")
    with pytest.raises(lampo.MissingFileError, match=name):
        pickle.dumps(session)


def test_a_subclass_keeps_its_attributes():
    session = round_trip(Labelled(parse(SCALE), "scale"))
    assert (type(session), session.label, result_of(session)) == (Labelled, "scale", [[2, 3, 4]])


def test_a_spawned_process_gets_sessions_with_their_operators_and_returns_errors():
    save_scale()
    options = lampo.SessionOptions()
    options.register_custom_kernel("", "Add", subtract)
    lampo.register_op("own", "Shifted", shifted, options=options)
    graph = "g (float[1, 3] x) => (float[1, 3] y) { s = own.Shifted(x) y = Add(x, s) }"
    own = lampo.InferenceSession(parse(graph, '"": 21, "own": 1'), options)
    plain = lampo.InferenceSession("m.onnx")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(result_of, [plain, own])) == [[[2, 3, 4]], [[-10, -10, -10]]]
        with pytest.raises(lampo.InvalidArgumentError, match='"x"'):
            pool.submit(plain.run, None, {}).result()


def test_every_error_keeps_its_class_and_message():
    classes = [lampo.Error]
    for cls in classes:
        classes.extend(cls.__subclasses__())
        error = round_trip(cls("why"))
        assert (type(error), str(error)) == (cls, "why")
    assert lampo.CancelledError in classes
