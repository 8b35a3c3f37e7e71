"""Writes models, graphs, functions and nodes in ONNX's text syntax."""

from lampo import _core
from lampo.onnx._messages import FunctionProto, GraphProto, ModelProto, NodeProto

__all__ = ["to_text"]


def to_text(proto: ModelProto | FunctionProto | GraphProto | NodeProto) -> str:
    """Returns text that `lampo.onnx.parser` reads as the same graph, every number exact."""
    return _core.to_text(proto)


def __dir__() -> list[str]:
    return __all__
