"""onnxruntime's other ways of running, which must give what they give there."""

import numpy as np
import onnxruntime
import pytest

import lampo
from oracle import assert_same
from small_models import SCALE, parse

MODEL = parse(SCALE).SerializeToString()


def allocated_outputs(ort, session, x):
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    binding.bind_output("twice")
    binding.bind_output("y", "cpu")
    session.run_with_iobinding(binding)
    return binding.copy_outputs_to_cpu() + [value.numpy() for value in binding.get_outputs()]


def buffers_by_address(ort, session, x):
    binding, y = session.io_binding(), np.zeros_like(x)
    binding.bind_input("x", "cpu", 0, np.float32, x.shape, x.ctypes.data)
    binding.bind_output("y", "cpu", 0, np.float32, y.shape, y.ctypes.data)
    x += 1
    binding.synchronize_inputs()
    session.run_with_iobinding(binding, ort.RunOptions())
    return [y]


def values_that_are_reused(ort, session, x):
    given = ort.OrtValue.ortvalue_from_numpy(x, "cpu", 0)
    y = ort.OrtValue.ortvalue_from_shape_and_type([2, 3], np.float32)
    binding = ort.IOBinding(session)
    binding.bind_ortvalue_input("x", given)
    binding.bind_ortvalue_output("y", y)
    session.run_with_iobinding(binding)
    first = y.numpy().copy()
    given.update_inplace(-x)
    session.run_with_iobinding(binding)
    return [first, y.numpy().copy()]


def values_as_feeds(ort, session, x):
    given = ort.OrtValue.ortvalue_from_numpy(x)
    (y,) = session.run_with_ort_values(["y"], {"x": given})
    facts = y.shape(), y.data_type(), y.element_type(), y.device_name(), y.is_tensor()
    assert facts == ([2, 3], "tensor(float)", 1, "cpu", True)
    assert given.data_ptr() == x.ctypes.data
    return [y.numpy().copy(), *session.run(None, {"x": given})]


@pytest.mark.parametrize(
    "script", [allocated_outputs, buffers_by_address, values_that_are_reused, values_as_feeds]
)
def test_a_script_gives_the_same_answers(script):
    def run(ort):
        ort.disable_telemetry_events()
        options = ort.SessionOptions()
        options.add_free_dimension_override_by_name("batch", 2)
        providers = [("CPUExecutionProvider", {"arena_extend_strategy": "kSameAsRequested"})]
        session = ort.InferenceSession(MODEL, options, providers=providers)
        session.disable_fallback()
        return script(ort, session, np.arange(6, dtype=np.float32).reshape(2, 3))

    assert_same(run(lampo), run(onnxruntime))


def test_a_wrong_binding_is_refused():
    session = lampo.InferenceSession(MODEL)
    binding = session.io_binding()
    binding.bind_cpu_input("x", np.ones((2, 3), np.float32))
    with pytest.raises(lampo.InvalidArgumentError, match="no output is bound"):
        session.run_with_iobinding(binding)
    binding.bind_ortvalue_output("y", lampo.OrtValue.ortvalue_from_shape_and_type([3], np.float32))
    with pytest.raises(lampo.InvalidArgumentError, match=r'"y" is float32\[2, 3\].*float32\[3\]'):
        session.run_with_iobinding(binding)
    with pytest.raises(lampo.InvalidArgumentError, match="no outputs"):
        binding.get_outputs()
    with pytest.raises(lampo.InvalidArgumentError, match="buffer_ptr"):
        binding.bind_input("x", "cpu", 0, np.float32, (2, 3), 0)
    with pytest.raises(lampo.UnsupportedError, match="cuda"):
        binding.bind_output("y", "cuda")


def test_what_lampo_lacks_names_the_way_to_go():
    options = lampo.SessionOptions()
    with pytest.raises(AttributeError, match="cache_dir"):
        options.optimized_model_filepath = "out.onnx"
    with pytest.raises(lampo.UnsupportedError, match="load_plugin"):
        options.register_custom_ops_library("libortextensions.so")
