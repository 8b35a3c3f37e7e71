"""Starts a Ray instance that listens on loopback alone and calls nobody."""

import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock


@contextmanager
def local_ray(processors: int) -> Iterator[None]:
    """Enter this before anything imports Ray, which reads its settings then."""
    with tempfile.TemporaryDirectory(prefix="ray") as folder:
        # Unless its home has this file, Ray asks the clouds' metadata services where it runs, even
        # with usage statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}\n", encoding="utf-8")
        settings = {
            "HOME": folder,
            "PYTHONUSERBASE": site.getuserbase(),  # Which would move with the home.
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On Linux too, this means loopback alone.
            "RAY_TMPDIR": folder,
        }
        with mock.patch.dict(os.environ, settings):
            import ray

            no_tpu = {"TPU": 0.0}  # It would ask a metadata service about one.

            with ray.init("local", num_cpus=processors, include_dashboard=False, resources=no_tpu):
                yield
