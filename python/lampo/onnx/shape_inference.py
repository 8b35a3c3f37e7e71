"""Shape inference with the onnx package's signatures; `lampo.shapes` has more."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lampo import _core
from lampo._errors import InvalidArgumentError, InvalidModelError, wrong_type
from lampo._outline import infer_in_place, is_foreign_model
from lampo.onnx._messages import ModelProto

__all__ = [
    "InferenceError",
    "infer_function_output_types",
    "infer_node_outputs",
    "infer_shapes",
    "infer_shapes_path",
]


class InferenceError(InvalidModelError):
    """A node does not accept its inputs, or contradicts what the model declares."""


def _infer(model: Any, *, strict: bool) -> Any:
    try:
        infer_in_place(model, [], strict=strict, name_inputs=False)
    except (InvalidArgumentError, InvalidModelError) as error:
        raise InferenceError(str(error)) from None
    return model


def infer_shapes(
    model: Any, check_type: bool = False, strict_mode: bool = False, data_prop: bool = False
) -> Any:
    """Returns a copy of a `ModelProto`, or of one in bytes, with the shapes that can be inferred.

    A node with a fault is passed over unless `strict_mode` or `check_type` is set. The values of
    shape tensors are followed whatever `data_prop` is.
    """
    if isinstance(model, str | os.PathLike):
        raise wrong_type("model", "a ModelProto or bytes (infer_shapes_path takes a path)", model)
    if is_foreign_model(model):
        copy = type(model)()
        copy.CopyFrom(model)
    else:
        copy = _core.model_to_infer(model)
    # The onnx package gives an output that has no type an entry in value_info too.
    untyped = [output.name for output in copy.graph.output if not output.type.ByteSize()]
    if untyped:
        listed = {value.name for value in [*copy.graph.input, *copy.graph.value_info]}
        for name in untyped:
            if name not in listed:
                copy.graph.value_info.add(name=name)
    return _infer(copy, strict=strict_mode or check_type)


def infer_shapes_path(
    model_path: str | os.PathLike[str],
    output_path: str | os.PathLike[str] = "",
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
) -> None:
    """`infer_shapes` from one file to another, or to the same. External data stays where it is."""
    from lampo import onnx

    for name, path in {"model_path": model_path, "output_path": output_path}.items():
        if not isinstance(path, str | os.PathLike):
            raise wrong_type(name, "a path", path)
    model = onnx.load(model_path, load_external_data=False)
    onnx.save(_infer(model, strict=strict_mode or check_type), output_path or model_path)


def _output_types(model: Any, node: Any, input_types: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    graph = model.graph
    graph.node.add().MergeFromString(node.SerializeToString())
    for name, value_type in input_types:
        graph.input.add(name=name).type.MergeFromString(value_type.SerializeToString())
    for name in filter(None, node.output):
        graph.output.add(name=name)
    return {output.name: output.type for output in _infer(model, strict=True).graph.output}


def infer_node_outputs(
    schema: Any,
    node: Any,
    input_types: Mapping[str, Any],
    input_data: Mapping[str, Any] | None = None,
    input_sparse_data: Mapping[str, Any] | None = None,
    opset_imports: Sequence[Any] | None = None,
    ir_version: int = _core.ir_version,
) -> dict[str, Any]:
    """The `TypeProto` of each of a node's outputs, by name.

    `input_types` covers its inputs and whatever its subgraphs capture, and the two `data` mappings
    give the contents of those that are known.
    """
    model = ModelProto(ir_version=ir_version)
    versions = {opset.domain: opset.version for opset in opset_imports or ()}
    for domain, version in ({schema.domain: schema.since_version} | versions).items():
        model.opset_import.add(domain=domain, version=version)
    for name, tensor in (input_data or {}).items():
        dense = model.graph.initializer.add()
        dense.MergeFromString(tensor.SerializeToString())
        dense.name = name
    for name, tensor in (input_sparse_data or {}).items():
        sparse = model.graph.sparse_initializer.add()
        sparse.MergeFromString(tensor.SerializeToString())
        sparse.values.name = name
    read = ((name, value) for name, value in input_types.items() if name not in node.output)
    return _output_types(model, node, read)


def infer_function_output_types(
    function: Any, input_types: Sequence[Any], attributes: Sequence[Any]
) -> list[Any]:
    """The `TypeProto`s that one call of a function gives. An empty type leaves an input out."""
    model = ModelProto(ir_version=_core.ir_version)
    own = model.functions.add()
    own.MergeFromString(function.SerializeToString())
    own.domain = "called"  # so that it cannot be taken for a standard operator
    for opset in own.opset_import:
        model.opset_import.add(domain=opset.domain, version=opset.version)
    names = [f"input{i}" if given.ByteSize() else "" for i, given in enumerate(input_types)]
    call = ModelProto().graph.node.add(
        op_type=own.name,
        domain=own.domain,
        overload=own.overload,
        input=names,
        output=[f"output{i}" for i in range(len(own.output))],
    )
    for attribute in attributes:
        call.attribute.add().MergeFromString(attribute.SerializeToString())
    inputs = ((name, given) for name, given in zip(names, input_types, strict=True) if name)
    return list(_output_types(model, call, inputs).values())


def __dir__() -> list[str]:
    return __all__
