"""Measures how fast this machine reads memory at best, as a yardstick for decoding."""

import ctypes
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

BYTES = 1 << 30  # Far beyond any cache.
STREAMS = (1, 2, 4, 8)  # Prefetchers differ in how many they need.
TRIALS = 3


@cache
def _reader() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        library, source = f"{folder}/read_memory.so", Path(__file__).with_name("read_memory.c")
        flags = ["-O2", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, "-o", library, source], check=True)
        function = ctypes.CDLL(library).read_memory
    function.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]
    return function


def read_bandwidth(threads: int) -> float:
    """The bytes a second that so many threads read together, in the best of some trials."""
    read = _reader()
    parts = [np.ones(BYTES // threads, np.uint8) for _ in range(threads)]
    best = 0.0
    with ThreadPoolExecutor(threads) as pool:
        for streams in STREAMS * TRIALS:
            start = time.perf_counter()
            for task in [pool.submit(read, part.ctypes.data, part.size, streams) for part in parts]:
                task.result()
            best = max(best, BYTES / (time.perf_counter() - start))
    return best
