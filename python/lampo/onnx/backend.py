"""Lampo as an ONNX backend, and its own test cases."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

from lampo import _core
from lampo._errors import InvalidArgumentError, UnsupportedError, wrong_type
from lampo._model_source import Model, ModelMessage
from lampo._session import InferenceSession
from lampo.onnx import defs
from lampo.onnx._corpus import TestCase, TestMode, collect_test_cases
from lampo.onnx._messages import NodeProto

__all__ = [
    "BackendRep",
    "TestCase",
    "TestMode",
    "collect_test_cases",
    "is_compatible",
    "prepare",
    "run_model",
    "run_node",
    "supports_device",
]


class _Outputs(tuple[Any, ...]):
    """Results in order, which may also be looked up by name."""

    names: Sequence[str] = ()

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        if isinstance(key, str):
            return dict(zip(self.names, self, strict=True))[key]
        return super().__getitem__(key)


def _named_outputs(names: Sequence[str], values: Sequence[Any]) -> tuple[Any, ...]:
    outputs = _Outputs(values)
    outputs.names = names
    return outputs


def _feeds(names: Sequence[str], inputs: Any) -> dict[str, Any]:
    if isinstance(inputs, Mapping):
        return dict(inputs)
    values = inputs if isinstance(inputs, list | tuple) else [inputs]
    if len(values) > len(names):
        raise InvalidArgumentError(f"got {len(values)} inputs, but there are {len(names)}: {names}")
    return dict(zip(names, values, strict=False))


def _require_cpu(device: str) -> None:
    if not supports_device(device):
        raise UnsupportedError(f"Lampo runs on the CPU, not on {device!r}")


class BackendRep:
    """A prepared model."""

    def __init__(self, session: InferenceSession) -> None:
        self._session = session
        inputs = [*session.get_inputs(), *session.get_overridable_initializers()]
        self._input_names = [value.name for value in inputs]
        self._output_names = [value.name for value in session.get_outputs()]

    def run(self, inputs: Any, **_options: Any) -> tuple[Any, ...]:
        """Runs on a dict, one array, or a list that has the inputs without initializers first."""
        results = self._session.run(None, _feeds(self._input_names, inputs))
        return _named_outputs(self._output_names, results)


def supports_device(device: str) -> bool:
    """Returns whether the device, such as "CPU" or "CUDA:1", is the CPU."""
    return device.partition(":")[0] == "CPU"


def prepare(model: Model, device: str = "CPU", **_options: Any) -> BackendRep:
    """Makes a session."""
    _require_cpu(device)
    return BackendRep(InferenceSession(model))


def is_compatible(model: Model, device: str = "CPU", **_options: Any) -> bool:
    """Returns whether Lampo has all that the model needs. A model that is not valid raises."""
    try:
        prepare(model, device)
    except UnsupportedError:
        return False
    return True


def run_model(model: Model, inputs: Any, device: str = "CPU", **_options: Any) -> tuple[Any, ...]:
    """Prepares a model and runs it once."""
    return prepare(model, device).run(inputs)


def run_node(
    node: ModelMessage,
    inputs: Any,
    device: str = "CPU",
    outputs_info: Any = None,
    *,
    opset_version: int | None = None,
    **_options: Any,
) -> tuple[Any, ...]:
    """Runs one NodeProto, by default in its operator's newest version.

    The inputs are arrays, or lists of arrays for sequences. `outputs_info` is not needed.
    """
    _require_cpu(device)
    if not isinstance(node, ModelMessage):
        raise wrong_type("node", "a NodeProto", node)
    own = node if isinstance(node, NodeProto) else NodeProto.FromString(node.SerializeToString())
    if opset_version is None:
        opset_version = defs.get_schema(own.op_type, own.domain).since_version
    feeds = _feeds([name for name in own.input if name], inputs)
    results = _core.run_node(own, feeds, opset_version)
    return _named_outputs([name for name in own.output if name], results)


def __dir__() -> list[str]:
    return __all__
