"""onnxruntime's OrtValue and IOBinding, for tensors in the CPU's memory."""

import copy
import ctypes
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lampo import _core
from lampo._errors import InvalidArgumentError, UnsupportedError, wrong_type
from lampo._run_options import RunOptions
from lampo.onnx import helper
from lampo.onnx._messages import TensorProto


def _require_cpu(device_type: str) -> None:
    if device_type != "cpu":
        raise UnsupportedError(f'Lampo has only the device "cpu", but got {device_type!r}')


def _dtype_of(element_type: DTypeLike | int | None) -> np.dtype[Any]:
    if isinstance(element_type, int):
        return helper.tensor_dtype_to_np_dtype(element_type)
    if element_type is None:
        raise wrong_type("element_type", "a NumPy dtype or an ONNX element type", element_type)
    return np.dtype(element_type)


def _array_at(
    address: int | None, element_type: DTypeLike | int | None, shape: Sequence[int] | None
) -> NDArray[Any]:
    dtype = _dtype_of(element_type)
    if shape is None or min(shape, default=0) < 0 or dtype.hasobject:
        raise InvalidArgumentError(f"cannot bind a buffer of {dtype} with the shape {shape}")
    size = math.prod(shape) * dtype.itemsize
    if size == 0:
        return np.empty(shape, dtype)
    if not address:
        raise InvalidArgumentError("buffer_ptr: expected an address, but got none")
    memory = memoryview((ctypes.c_char * size).from_address(address))
    return np.frombuffer(memory, dtype).reshape(shape)


def _copy_into(name: str, target: NDArray[Any], source: Any) -> None:
    found = np.asarray(source)
    if (found.dtype, found.shape) != (target.dtype, target.shape):
        raise InvalidArgumentError(
            f"{name} is {found.dtype}{list(found.shape)}, "
            f"but its buffer is {target.dtype}{list(target.shape)}"
        )
    if not target.flags.writeable:
        raise InvalidArgumentError(f"{name} cannot go into a read-only buffer")
    target[...] = found


class OrtValue:
    """A NumPy array under onnxruntime's name. Sessions take it wherever they take an array."""

    def __init__(self, array: NDArray[Any]) -> None:
        if not isinstance(array, np.ndarray):
            raise wrong_type("an OrtValue holds only a tensor", "a NumPy array", array)
        self._array = array if array.flags.c_contiguous else array.copy()

    @classmethod
    def ortvalue_from_numpy(
        cls, numpy_obj: NDArray[Any], device_type: str = "cpu", device_id: int = 0
    ) -> "OrtValue":
        """Shares the memory of a C-contiguous array, and copies any other."""
        _require_cpu(device_type)
        return cls(numpy_obj)

    @classmethod
    def ortvalue_from_shape_and_type(
        cls,
        shape: Sequence[int],
        element_type: DTypeLike | int,
        device_type: str = "cpu",
        device_id: int = 0,
    ) -> "OrtValue":
        """Makes a tensor of zeros."""
        _require_cpu(device_type)
        return cls(np.zeros(shape, _dtype_of(element_type)))

    def numpy(self) -> NDArray[Any]:
        """Returns the array itself."""
        return self._array

    def update_inplace(self, np_arr: NDArray[Any]) -> None:
        """Copies in an array of the same type and shape."""
        _copy_into("the array", self._array, np_arr)

    def shape(self) -> list[int]:
        """Returns the size of each axis."""
        return list(self._array.shape)

    def element_type(self) -> int:
        """Returns a `TensorProto.DataType`."""
        return helper.np_dtype_to_tensor_dtype(self._array.dtype)

    def data_type(self) -> str:
        """Returns a text such as "tensor(float)"."""
        return f"tensor({TensorProto.DataType.Name(self.element_type()).lower()})"

    def data_ptr(self) -> int:
        """Returns the address of the first element."""
        return self._array.ctypes.data

    def device_name(self) -> str:
        """Returns "cpu"."""
        return "cpu"

    def is_tensor(self) -> bool:
        """Returns True."""
        return True

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._array, dtype) if copy else np.asarray(self._array, dtype)


class IOBinding:
    """The inputs and outputs of `session.run_with_iobinding`.

    Inputs are read in place at each run. An output that has a buffer is copied into it. A buffer
    that is given by its address must stay valid while it is bound.
    """

    def __init__(self, session: _core.Session) -> None:
        self._inputs: dict[str, Any] = {}
        self._outputs: dict[str, OrtValue | None] = {}
        self._results: list[Any] | None = None

    def bind_cpu_input(self, name: str, arr_on_cpu: Any) -> None:
        """Binds whatever `run` takes as an input."""
        self._inputs[name] = arr_on_cpu

    def bind_ortvalue_input(self, name: str, ortvalue: OrtValue) -> None:
        """Binds a value."""
        self._inputs[name] = ortvalue

    def bind_input(
        self,
        name: str,
        device_type: str,
        device_id: int,
        element_type: DTypeLike | int,
        shape: Sequence[int],
        buffer_ptr: int,
    ) -> None:
        """Binds the memory at an address."""
        _require_cpu(device_type)
        self._inputs[name] = _array_at(buffer_ptr, element_type, shape)

    def bind_output(
        self,
        name: str,
        device_type: str = "cpu",
        device_id: int = 0,
        element_type: DTypeLike | int | None = None,
        shape: Sequence[int] | None = None,
        buffer_ptr: int | None = None,
    ) -> None:
        """Asks for an output, which goes to the memory at an address if there is one."""
        _require_cpu(device_type)
        given = buffer_ptr is not None
        self._outputs[name] = (
            OrtValue(_array_at(buffer_ptr, element_type, shape)) if given else None
        )

    def bind_ortvalue_output(self, name: str, ortvalue: OrtValue) -> None:
        """Asks for an output, which goes into a value of its type and shape."""
        if not isinstance(ortvalue, OrtValue):
            raise wrong_type("ortvalue", "a lampo.OrtValue", ortvalue)
        self._outputs[name] = ortvalue

    def get_outputs(self) -> list[OrtValue]:
        """Returns the last run's outputs, in the order in which they were bound."""
        return [OrtValue(result) for result in self._last_results()]

    def copy_outputs_to_cpu(self) -> list[Any]:
        """Returns copies of the last run's outputs, as `run` would give them."""
        return copy.deepcopy(self._last_results())

    def clear_binding_inputs(self) -> None:
        """Forgets the inputs."""
        self._inputs.clear()

    def clear_binding_outputs(self) -> None:
        """Forgets the outputs."""
        self._outputs.clear()
        self._results = None

    def synchronize_inputs(self) -> None:
        """Has no effect."""

    def synchronize_outputs(self) -> None:
        """Has no effect."""

    def _last_results(self) -> list[Any]:
        if self._results is None:
            raise InvalidArgumentError("there are no outputs until run_with_iobinding succeeds")
        return self._results

    def _run(self, session: _core.Session, run_options: RunOptions | None) -> None:
        if not self._outputs:
            raise InvalidArgumentError("no output is bound; call bind_output first")
        self._results = None
        results = session.run(list(self._outputs), self._inputs, run_options)
        for index, (name, target) in enumerate(self._outputs.items()):
            if target is not None:
                _copy_into(f'output "{name}"', target.numpy(), results[index])
                results[index] = target.numpy()
        self._results = results
