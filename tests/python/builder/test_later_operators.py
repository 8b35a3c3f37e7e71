"""An operator that is registered after import is in `lampo.ops` and the builder at once."""

import functools
import inspect
import sys

import numpy as np
import pytest

import lampo
from built_tree import run
from lampo import ops
from small_models import ROOT

X = np.float32([1, 2])


def in_its_own_process(test):
    """Nothing takes an operator out of the global registry, where other tests would meet it."""

    @functools.wraps(test)
    def start():
        script = (
            "import runpy, sys; sys.path.insert(0, sys.argv[1]);"
            "runpy.run_path(sys.argv[2])[sys.argv[3]].__wrapped__()"
        )
        run(sys.executable, "-c", script, ROOT / "tests/python", __file__, test.__name__)

    return start


@in_its_own_process
def test_it_has_a_function_that_follows_its_registration():
    assert not hasattr(ops, "later")
    lampo.register_op("org.later", "Stretch", lambda x, *, by=2.0: x * by)
    assert ops.later is ops.domain("org.later")
    assert dir(ops.later) == ["Stretch"]
    assert ops.Stretch(lampo.Tensor(X), by=3).tolist() == [3, 6]

    lampo.register_op("org.later", "Stretch", lambda x, *, plus=1.0: x + plus, since_version=2)
    assert "plus=1.0" in str(inspect.signature(ops.later.Stretch))
    assert ops.later.Stretch(X).tolist() == [2, 3]
    assert ops.later.Stretch(X, opset=1).tolist() == [2, 4]


@in_its_own_process
def test_its_result_shares_no_memory_and_its_exception_arrives_as_itself():
    lampo.register_op("org.echo", "Echo", lambda x: x if x.size else {}["empty"])
    assert not np.shares_memory(ops.echo.Echo(X), X)
    target = np.zeros(2, np.float32)
    assert ops.echo.Echo(X, out=target).tolist() == [1, 2]
    with pytest.raises(KeyError, match="empty"):
        ops.echo.Echo(X[:0])


@in_its_own_process
def test_the_builder_infers_through_it_or_takes_a_declaration():
    lampo.register_op("org.built", "Known", lambda x: -x, shape=lambda x: x)
    lampo.register_op("org.built", "Opaque", lambda x: x[:1])
    b = lampo.GraphBuilder()
    known = b.Known(b.input("x", np.float32, ["n"]))
    opaque = b.add("Opaque", known, domain="org.built")
    assert (known.shape, opaque.shape, opaque.dtype) == (lampo.shapes.SymShape(["n"]), None, None)
    b.output(opaque, "y", dtype=np.float32, shape=[1])
    assert lampo.InferenceSession(b.build()).run(None, {"x": X})[0].tolist() == [-1]
