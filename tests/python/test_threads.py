"""Sessions under Python's threads and processes."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest

import lampo
from oracle import random_array
from small_models import DIGITS, parse, run_script


def images(count):
    return {"image": random_array(np.random.default_rng(count), (count, 1, 8, 8))}


def session_with(threads):
    return lampo.InferenceSession(DIGITS, lampo.SessionOptions(intra_op_num_threads=threads))


def test_eight_threads_get_the_bits_that_one_does_while_other_runs_fail():
    batches = [images(count) for count in (*range(1, 20), 33, 64, 90)]
    alone, shared = session_with(1), session_with(2)
    expected = [alone.run(None, feeds)[0].tobytes() for feeds in batches]

    def serve(seed):
        for turn, index in enumerate(np.random.default_rng(seed).integers(len(batches), size=250)):
            assert shared.run(None, batches[index])[0].tobytes() == expected[index]
            if turn % 25 == 0:
                with pytest.raises(lampo.InvalidArgumentError):
                    shared.run(None, {"image": np.ones((2, 1, 8), np.float32)})
                with pytest.raises(lampo.CancelledError):
                    shared.run(None, batches[-1], lampo.RunOptions(timeout=1e-9))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(serve, range(8)))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_thousand_sessions_leave_no_memory_thread_or_file_behind(tmp_path):
    model = parse("g (float[n, 64] x) => (float[n, 64] y) { p = MatMul(x, w) y = Relu(p) }")
    weight = onnx.numpy_helper.from_array(np.ones((64, 64), np.float32), "w")
    model.graph.initializer.append(weight)
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True)
    script = """
        import ctypes, gc, os, sys, time, lampo, numpy
        class Heap(ctypes.Structure):
            _fields_ = [("fields", ctypes.c_size_t * 10)]
        heap = getattr(ctypes.CDLL(None), "mallinfo2", None)
        feeds = {"x": numpy.ones((512, 64), numpy.float32)}
        def threads():
            return len(os.listdir("/proc/self/task"))
        def held_after(count):
            for turn in range(count):
                options = lampo.SessionOptions(intra_op_num_threads=2)
                options.cache_dir = sys.argv[2] if turn % 4 == 0 else None
                session = lampo.InferenceSession(sys.argv[1], options)
                session.run(["p"] if turn % 10 == 0 else None, feeds)
                assert threads() > at_start
                del session
            gc.collect()
            for _ in range(1000):  # a joined thread may stay listed for a moment
                time.sleep(0.01 * (threads() > at_start))
            assert threads() == at_start
            pages = int(open("/proc/self/statm").read().split()[1])
            return numpy.array([
                len(os.listdir("/proc/self/fd")),
                open("/proc/self/maps").read().count(os.path.dirname(sys.argv[1])),
                pages * os.sysconf("SC_PAGESIZE"),
                heap().fields[7] if heap else 0,
            ])
        if heap:
            heap.restype = Heap
        at_start = threads()
        before = held_after(50)
        files, mappings, resident, allocated = growth = held_after(1000) - before
        assert files == mappings == 0 and resident < 2 << 20 and allocated < 32_000, growth
    """
    run_script(script, tmp_path / "m.onnx", tmp_path / "cache")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_idle_workers_sleep_and_are_never_woken():
    def threads():
        return set(Path("/proc/self/task").iterdir())

    def activity(worker):
        lines = (worker / "status").read_text().splitlines()
        return [line for line in lines if line.startswith("State") or "ctxt_switches" in line]

    others = threads()
    session = session_with(3)
    session.run(None, images(2000))
    workers = threads() - others
    assert len(workers) == 2
    for _ in range(100):
        before = [activity(worker) for worker in workers]
        time.sleep(0.2)
        if before == [activity(worker) for worker in workers] and str(before).count("sleep") == 2:
            return
    pytest.fail(f"the workers never came to rest: {before}")


@pytest.mark.parametrize("action", ["load", "run"])
def test_other_threads_run_meanwhile(action):
    content, session, feeds = DIGITS.read_bytes(), session_with(1), images(64)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    usual_interval = sys.getswitchinterval()
    # From here the other thread gets the GIL only if this one gives it up.
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(10_000):
            if action == "load":
                lampo.InferenceSession(content)
            else:
                session.run(None, feeds)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(usual_interval)
        other.join()


def test_a_session_works_in_a_forked_child():
    script = """
        import os, sys, warnings, lampo, numpy
        warnings.simplefilter("ignore", DeprecationWarning)
        session = lampo.InferenceSession(sys.argv[1], lampo.SessionOptions(intra_op_num_threads=2))
        feeds = {"image": numpy.ones((2000, 1, 8, 8), numpy.float32)}
        (expected,) = session.run(None, feeds)
        if os.fork() == 0:
            sys.exit(not numpy.array_equal(session.run(None, feeds)[0], expected))
        assert os.wait()[1] == 0
    """
    run_script(script, DIGITS)


def test_a_fork_may_come_while_other_threads_load_compile_and_run():
    script = """
        import os, signal, sys, threading, warnings, lampo, numpy
        warnings.simplefilter("ignore", DeprecationWarning)
        options = lampo.SessionOptions(intra_op_num_threads=2)
        session = lampo.InferenceSession(sys.argv[1], options)
        names = [node.output[0] for node in lampo.onnx.load(sys.argv[1]).graph.node][:5]
        feeds = {"image": numpy.ones((50, 1, 8, 8), numpy.float32)}
        def run():
            return session.run(None, feeds)
        def compile_variants():
            return [session.run([name], feeds)[0] for name in names]
        def load():
            return lampo.InferenceSession(sys.argv[1], options).run(None, feeds)
        def results():
            return [array.tobytes() for array in run() + compile_variants() + load()]
        def repeat(work):
            while True:
                work()
        expected = results()
        for work in (run, compile_variants, load):
            threading.Thread(target=repeat, args=(work,), daemon=True).start()
        for _ in range(10):
            if os.fork() == 0:
                signal.alarm(60)
                os._exit(results() != expected)
            assert os.wait()[1] == 0
    """
    run_script(script, DIGITS)


def test_python_exits_cleanly_while_daemon_threads_run():
    script = """
        import sys, threading, lampo, numpy
        session = lampo.InferenceSession(sys.argv[1])
        started = threading.Semaphore(0)
        def serve(batch):
            feeds = {"image": numpy.ones((batch, 1, 8, 8), numpy.float32)}
            while True:
                session.run(None, feeds)
                started.release()
        for batch in (1, 100, 1000):
            threading.Thread(target=serve, args=(batch,), daemon=True).start()
        for _ in range(100):
            started.acquire()
    """
    run_script(script, DIGITS)
