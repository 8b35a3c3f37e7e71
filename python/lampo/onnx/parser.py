"""Reads models, graphs, functions and nodes from ONNX's text syntax."""

from collections.abc import Callable
from typing import TypeVar

from lampo import _core
from lampo._errors import InvalidModelError, wrong_type
from lampo.onnx._messages import FunctionProto, GraphProto, ModelProto, NodeProto

__all__ = ["ParseError", "parse_function", "parse_graph", "parse_model", "parse_node"]

_Parsed = TypeVar("_Parsed")


class ParseError(InvalidModelError):
    """The text breaks the syntax. The message starts with the line and the column."""


def _parse(parse: Callable[[str | bytes], _Parsed], text: str | bytes) -> _Parsed:
    if not isinstance(text, str | bytes):
        raise wrong_type("text", "a str or bytes", text)
    try:
        return parse(text)
    except InvalidModelError as error:
        raise ParseError(str(error)) from None


def parse_model(model_text: str | bytes) -> ModelProto:
    """Reads a header, a graph and any functions. Bytes may be UTF-8, UTF-16 or UTF-32."""
    return _parse(_core.parse_model, model_text)


def parse_graph(graph_text: str | bytes) -> GraphProto:
    """Reads a graph, such as `g (float[N] x) => (float[N] y) { y = Abs(x) }`."""
    return _parse(_core.parse_graph, graph_text)


def parse_function(function_text: str | bytes) -> FunctionProto:
    """Reads a function, such as `<domain: "mine"> Twice (x) => (y) { y = Add(x, x) }`."""
    return _parse(_core.parse_function, function_text)


def parse_node(node_text: str | bytes) -> NodeProto:
    """Reads a node, such as `y = Softmax <axis = 1> (x)`."""
    return _parse(_core.parse_node, node_text)


def __dir__() -> list[str]:
    return __all__
