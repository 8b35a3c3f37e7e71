"""Stopping a run: by a flag, by a timeout and by Ctrl-C."""

import copy
import os
import pickle
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest

import lampo
from command_line import PROGRAM, error_of
from small_models import SCALE, parse, run_script

EMPTY_BODY = "body = b (int64 i, bool go, float v) => (bool go, float v) {}"
ADDING_BODY = "body = b (int64 i, bool go, float v) => (bool go, float w) { w = Add(v, x) }"
# Each gives x times the factor beside it for three turns.
LOOPS = {
    "empty": (f'y = Loop(turns, "", x) <{EMPTY_BODY}>', 1),
    "adding": (f'y = Loop(turns, "", x) <{ADDING_BODY}>', 4),
    "in a branch": (
        f"""yes = Equal(x, x)
        y = If(yes) <then_branch = t () => (float a) {{ a = Loop(turns, "", x) <{EMPTY_BODY}> }},
                     else_branch = e () => (float c) {{ c = Neg(x) }}>""",
        1,
    ),
}
ENDLESS = {"turns": np.array(2**63 - 1), "x": np.float32(2)}
THREE_TURNS = {"turns": np.array(3), "x": np.float32(2)}


@pytest.fixture(autouse=True)
def _heed_interrupts():
    """A job in the background starts with SIGINT ignored, and passes that on."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def loop_model(kind="empty"):
    return parse(f"g (int64 turns, float x) => (float y) {{ {LOOPS[kind][0]} }}")


@pytest.mark.parametrize("kind", LOOPS)
def test_a_timeout_ends_an_endless_loop_and_the_session_still_works(kind):
    session = lampo.InferenceSession(loop_model(kind))
    start = time.monotonic()
    with pytest.raises(lampo.CancelledError, match=r"Loop.*timeout of 0\.02 s"):
        session.run(None, ENDLESS, lampo.RunOptions(timeout=0.02))
    assert time.monotonic() - start >= 0.02
    options = lampo.RunOptions(timeout=float("inf"))
    assert session.run(None, THREE_TURNS, options) == [2 * LOOPS[kind][1]]


def test_terminate_ends_every_run_that_has_the_options_until_it_is_cleared():
    session, options = lampo.InferenceSession(loop_model()), lampo.RunOptions()
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(session.run, None, ENDLESS, options) for _ in range(3)]
        time.sleep(0.02)
        others = session.run(None, THREE_TURNS)
        options.terminate = True
    assert others == [2]
    assert all(isinstance(run.exception(), lampo.CancelledError) for run in runs)
    with pytest.raises(lampo.CancelledError, match="terminate"):
        session.run(None, THREE_TURNS, options)
    options.terminate = False
    assert session.run(None, THREE_TURNS, options) == [2]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_timeout_reaches_inside_one_long_node(threads):
    model = parse("g (float[n, n] x) => (float[n, n] y) { y = MatMul(x, x) }")
    session = lampo.InferenceSession(model, lampo.SessionOptions(intra_op_num_threads=threads))
    x = np.zeros((4096, 4096), np.float32)
    with pytest.raises(lampo.CancelledError, match="MatMul"):
        session.run(None, {"x": x}, lampo.RunOptions(timeout=0.1))
    assert session.run(None, {"x": np.ones((300, 300), np.float32)})[0].min() == 300


def test_a_run_that_is_cancelled_still_compiles_its_variant_whole():
    session = lampo.InferenceSession(parse(SCALE))
    feeds = {"x": np.ones((1, 3), np.float32)}
    with pytest.raises(lampo.CancelledError):
        session.run(["product"], feeds, lampo.RunOptions(terminate=True))
    assert session.run(["product"], feeds)[0].tolist() == [[1, 2, 3]]


def test_wrong_options_are_refused():
    for timeout in (0, -1, float("nan"), "1", True):
        with pytest.raises(lampo.InvalidArgumentError, match="timeout: expected a positive"):
            lampo.RunOptions(timeout=timeout)
    with pytest.raises(TypeError, match="terminate"):
        lampo.RunOptions(terminate="no")
    with pytest.raises(AttributeError):
        lampo.RunOptions().time_out = 1
    with pytest.raises(lampo.InvalidTypeError, match=r"lampo\.RunOptions.*dict"):
        lampo.InferenceSession(loop_model()).run(None, THREE_TURNS, {"timeout": 1})


@pytest.mark.parametrize("duplicate", [copy.copy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_the_options_has_a_flag_of_its_own(duplicate):
    options = lampo.RunOptions(timeout=1.5, logid="a", terminate=True)
    options.add_run_config_entry("key", "value")
    twin = duplicate(options)
    options.terminate = False
    assert (twin.terminate, twin.timeout, twin.logid) == (True, 1.5, "a")
    assert twin.get_run_config_entry("key") == "value"


@pytest.mark.parametrize("make", [lampo.InferenceSession, lampo.reference.ReferenceEvaluator])
def test_ctrl_c_interrupts_the_main_thread(make):
    runner = make(loop_model())
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        runner.run(None, ENDLESS)
    assert runner.run(None, THREE_TURNS) == [2]


def test_a_signal_handler_may_use_the_session_and_the_run_goes_on():
    session, options, seen = lampo.InferenceSession(loop_model()), lampo.RunOptions(), []

    def handle(*_):
        options.terminate = True
        seen.append(session.run(None, THREE_TURNS))

    earlier = signal.signal(signal.SIGUSR1, handle)
    try:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGUSR1)).start()
        with pytest.raises(lampo.CancelledError):
            session.run(None, ENDLESS, options)
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert seen == [[2]]


def test_signals_reach_the_main_thread_whichever_thread_imported_lampo(tmp_path):
    onnx.save(loop_model(), tmp_path / "m.onnx")
    script = """
        import signal, sys, threading
        importer = threading.Thread(target=__import__, args=("lampo",))
        importer.start()
        importer.join()
        import lampo
        session = lampo.InferenceSession(sys.argv[1])
        signal.signal(signal.SIGALRM, lambda *_: sys.exit(0))
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        session.run(None, {"turns": 2**62, "x": 1})
    """
    run_script(script, tmp_path / "m.onnx")


@pytest.fixture
def endless_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(loop_model(), "m.onnx")
    np.savez("in.npz", **ENDLESS)
    return "run m.onnx --input in.npz --output out.npz"


def files():
    return {file.name for file in Path().iterdir()}


def interrupt(command, when):
    with subprocess.Popen([PROGRAM, *command.split()]) as process:
        while process.poll() is None and not when():
            pass
        process.send_signal(signal.SIGINT)
    return process.returncode


def test_the_command_has_a_timeout(endless_command):
    assert "timeout of 0.05 s" in error_of(endless_command + " --timeout 0.05")
    assert files() == {"in.npz", "m.onnx"}
    for wrong in ("0", "nan", "1s"):
        assert "positive number" in error_of(f"{endless_command} --timeout {wrong}", status=2)


def test_ctrl_c_ends_the_command(endless_command):
    assert interrupt(endless_command, lambda: time.sleep(0.3) or True) == -signal.SIGINT
    assert files() == {"in.npz", "m.onnx"}


def test_ctrl_c_during_the_write_leaves_no_part_of_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = "g () => (float[n] y) <int64[1] size = {30000000}> { y = ConstantOfShape(size) }"
    onnx.save(parse(graph), "m.onnx")

    def writing():
        try:
            return any(file.name != "m.onnx" and file.stat().st_size for file in os.scandir())
        except FileNotFoundError:
            return False

    interrupt("run m.onnx --output out.npy", writing)
    if "out.npy" in files():  # the signal came too late
        assert np.load("out.npy", mmap_mode="r").shape == (30_000_000,)
    assert files() <= {"m.onnx", "out.npy"}
