"""Inputs from other libraries, through DLPack."""

import ctypes
import sys

import ml_dtypes
import numpy as np
import pytest

import lampo
from command_line import NUMPY_TYPES, sample, tensor
from small_models import parse, pass_through

# Where DLPack's header puts these fields of a DLTensor.
DATA, DEVICE, CODE, LANES, BYTE_OFFSET = 0, 8, 20, 22, 40

capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Foreign:
    """Has nothing but the protocol."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


class Edited:
    """A producer from before DLPack 1, whose tensor has fields that NumPy would not write."""

    def __init__(self, array, *edits):
        self.array, self.edits = array, edits

    def __dlpack__(self, stream=None):
        capsule = self.array.__dlpack__()
        for kind, offset, value in self.edits:
            kind.from_address(capsule_pointer(capsule, b"dltensor") + offset).value = value
        return capsule


def echo(value, dtype):
    return lampo.InferenceSession(pass_through(tensor(dtype))).run(None, {"x": value})[0]


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_every_type_and_layout_is_read(dtype):
    x = sample(dtype)
    repeated = np.broadcast_to(x[:1], x.shape)  # read-only, which needs DLPack 1
    for view in (x, x.T, x[:, ::-1, ::2], x[1, 2, 3, ...], x[:, :0], repeated):
        np.testing.assert_array_equal(echo(Foreign(view), dtype), view, strict=True)


@pytest.mark.parametrize(
    ("name", "code"), [("bfloat16", 4), ("float8_e4m3fn", 10), ("float8_e5m2", 12)]
)
def test_types_that_numpy_lacks_are_read(name, code):
    x = np.arange(6).reshape(2, 3).astype(getattr(ml_dtypes, name))
    given = Edited(x.view(f"u{x.itemsize}").T, (ctypes.c_uint8, CODE, code))
    assert echo(given, x.dtype).astype(float).tolist() == [[0, 3], [1, 4], [2, 5]]


def test_the_byte_offset_counts():
    x = np.float32([1, 2, 3])
    assert echo(Edited(x[:2], (ctypes.c_uint64, BYTE_OFFSET, 4)), x.dtype).tolist() == [2, 3]


def test_a_lazy_negation_is_applied():
    x = np.float32([1, 2])
    given = Foreign(x)
    given.resolve_neg = lambda: Foreign(-x)
    assert echo(given, x.dtype).tolist() == [-1, -2]


def test_a_dense_input_is_not_copied_and_is_given_back():
    x = np.ones(100, np.float32)
    options = lampo.SessionOptions()

    def overwrite(node, value):
        x[0] = 5
        return value

    # The second node sees a write that the first makes to the caller's array.
    options.register_custom_kernel("", "Neg", overwrite)
    model = parse("g (float[n] x) => (float[n] y) { old = Neg(x) y = Max(old, x) }")
    session, before = lampo.InferenceSession(model, options), sys.getrefcount(x)
    assert session.run(None, {"x": Foreign(x)})[0][0] == 5
    assert sys.getrefcount(x) == before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((ctypes.c_int32, DEVICE, 2), "on a CUDA device"),
        ((ctypes.c_int32, DEVICE, 77), "device of DLPack type 77"),
        ((ctypes.c_uint8, CODE, 3), "type of code 3"),
        ((ctypes.c_uint16, LANES, 4), "4 lanes"),
        ((ctypes.c_void_p, DATA, None), "no memory"),
    ],
)
def test_what_cannot_be_read_is_refused(edit, message):
    with pytest.raises(lampo.InvalidArgumentError, match=f'input "x": .*{message}'):
        echo(Edited(np.ones(2, np.float32), edit), np.float32)


def test_another_device_is_refused_before_any_export():
    given = Foreign(np.ones(2))
    given.__dlpack_device__, given.__dlpack__ = lambda: (10, 0), pytest.fail
    with pytest.raises(lampo.InvalidArgumentError, match="Foreign is on a ROCm device"):
        echo(given, np.float64)


def test_a_producer_that_refuses_is_quoted_unless_it_has_another_way():
    text = np.array(["a"], object)

    class Both(Foreign):
        def __array__(self, dtype=None, copy=None):
            return text

    with pytest.raises(lampo.InvalidArgumentError, match="cannot be read through DLPack: DLPack"):
        echo(Foreign(text), object)
    assert echo(Both(text), object).tolist() == ["a"]
