"""Joins graphs and models, and prepares them for that, through the functions of `onnx.compose`."""

import copy
import operator
from collections.abc import Iterable
from typing import TypeVar

from lampo import _core
from lampo.onnx import checker
from lampo.onnx._message_kind import require_message
from lampo.onnx._messages import GraphProto, ModelProto

__all__ = [
    "add_prefix",
    "add_prefix_graph",
    "check_overlapping_names",
    "expand_out_dim",
    "expand_out_dim_graph",
    "merge_graphs",
    "merge_models",
]

_Edited = TypeVar("_Edited", GraphProto, ModelProto)


def _to_edit(name: str, message: _Edited, kind: type, inplace: bool | None) -> _Edited:
    require_message(name, message, kind)
    return message if inplace else copy.deepcopy(message)


def _label(graph: GraphProto, name: str | None, doc_string: str | None) -> None:
    if name is not None:
        graph.name = name
    if doc_string is not None:
        graph.doc_string = doc_string


def check_overlapping_names(
    g1: GraphProto, g2: GraphProto, io_map: Iterable[tuple[str, str]] | None = None
) -> list[tuple[str, list[str]]]:
    """Returns the names that both graphs use, by kind. Inputs that `io_map` feeds do not count.

    The kinds are "edge", "value_info", "initializer" and "sparse_initializer".
    """
    return _core.find_overlapping_names(g1, g2, io_map or [])


def merge_graphs(
    g1: GraphProto,
    g2: GraphProto,
    io_map: Iterable[tuple[str, str]],
    inputs: Iterable[str] | None = None,
    outputs: Iterable[str] | None = None,
    prefix1: str | None = None,
    prefix2: str | None = None,
    name: str | None = None,
    doc_string: str | None = None,
) -> GraphProto:
    """Returns one graph, in which outputs of `g1` feed inputs of `g2` as `io_map` pairs them.

    `io_map` has names without the prefixes. `inputs` and `outputs` have them with, and choose what
    the result keeps; by default that is all that is not connected.
    """
    require_message("g1", g1, GraphProto)
    graph = _core.merge(g1, g2, io_map, inputs, outputs, prefix1 or "", prefix2 or "")
    _label(graph, name, doc_string)
    return graph


def merge_models(
    m1: ModelProto,
    m2: ModelProto,
    io_map: Iterable[tuple[str, str]],
    inputs: Iterable[str] | None = None,
    outputs: Iterable[str] | None = None,
    prefix1: str | None = None,
    prefix2: str | None = None,
    name: str | None = None,
    doc_string: str | None = None,
    producer_name: str | None = "onnx.compose.merge_models",
    producer_version: str | None = "1.0",
    domain: str | None = "",
    model_version: int | None = 1,
) -> ModelProto:
    """Like `merge_graphs`, for models that agree in IR version, opsets, functions and metadata."""
    require_message("m1", m1, ModelProto)
    model = _core.merge(m1, m2, io_map, inputs, outputs, prefix1 or "", prefix2 or "")
    _label(model.graph, name, doc_string)
    header = {
        "producer_name": producer_name,
        "producer_version": producer_version,
        "domain": domain,
        "model_version": model_version,
        "doc_string": None,
    }
    for field, value in header.items():
        if value is None:
            model.ClearField(field)
        else:
            setattr(model, field, value)
    checker.check_model(model)
    return model


def add_prefix_graph(
    graph: GraphProto,
    prefix: str,
    rename_nodes: bool | None = True,
    rename_edges: bool | None = True,
    rename_inputs: bool | None = True,
    rename_outputs: bool | None = True,
    rename_initializers: bool | None = True,
    rename_value_infos: bool | None = True,
    inplace: bool | None = False,
    name_map: dict[str, str] | None = None,
) -> GraphProto:
    """Puts a prefix before the chosen kinds of names, in subgraphs too. Empty names stay empty.

    `name_map` renames values that get no prefix, and receives every value's old and new name.
    """
    graph = _to_edit("graph", graph, GraphProto, inplace)
    chosen = [rename_nodes, rename_edges, rename_inputs, rename_outputs]
    chosen += [rename_initializers, rename_value_infos, False]
    name_map = {} if name_map is None else name_map
    name_map.update(_core.add_prefix(graph, prefix, list(map(bool, chosen)), name_map.items()))
    return graph


def add_prefix(
    model: ModelProto,
    prefix: str,
    rename_nodes: bool | None = True,
    rename_edges: bool | None = True,
    rename_inputs: bool | None = True,
    rename_outputs: bool | None = True,
    rename_initializers: bool | None = True,
    rename_value_infos: bool | None = True,
    rename_functions: bool | None = True,
    inplace: bool | None = False,
) -> ModelProto:
    """Like `add_prefix_graph`, and renames the model's functions and their calls."""
    model = _to_edit("model", model, ModelProto, inplace)
    chosen = [rename_nodes, rename_edges, rename_inputs, rename_outputs]
    chosen += [rename_initializers, rename_value_infos, rename_functions]
    _core.add_prefix(model, prefix, list(map(bool, chosen)), [])
    return model


def expand_out_dim_graph(
    graph: GraphProto, dim_idx: int, inplace: bool | None = False
) -> GraphProto:
    """Gives every output an axis of size 1 at `dim_idx`, with the Unsqueeze of opset 13 on."""
    graph = _to_edit("graph", graph, GraphProto, inplace)
    _core.unsqueeze_outputs(graph, operator.index(dim_idx), _core.newest_opset(""))
    return graph


def expand_out_dim(model: ModelProto, dim_idx: int, inplace: bool | None = False) -> ModelProto:
    """Like `expand_out_dim_graph`, with the Unsqueeze of the model's opset."""
    model = _to_edit("model", model, ModelProto, inplace)
    opsets = [entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")]
    opset = max(opsets, default=_core.newest_opset(""))
    _core.unsqueeze_outputs(model.graph, operator.index(dim_idx), opset)
    if not opsets:
        model.opset_import.add(domain="", version=opset)
    return model


def __dir__() -> list[str]:
    return __all__
