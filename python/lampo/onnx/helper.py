"""Makes nodes, graphs, models and their parts, through the functions of `onnx.helper`.

A message that is passed in is copied, and may be the onnx package's.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from lampo import _core
from lampo._errors import FieldAccessError, wrong_type
from lampo.onnx._element_types import (
    get_all_tensor_dtypes,
    np_dtype_to_tensor_dtype,
    tensor_dtype_to_field,
    tensor_dtype_to_np_dtype,
    tensor_dtype_to_storage_tensor_dtype,
    tensor_dtype_to_string,
)
from lampo.onnx._make_attributes import (
    _attr_type_to_str,  # noqa: F401  (scripts import it from onnx)
    get_attribute_value,
    get_node_attr_value,
    make_attribute,
    make_attribute_ref,
)
from lampo.onnx._make_types import (
    make_empty_tensor_value_info,
    make_map_type_proto,
    make_optional_type_proto,
    make_sequence_type_proto,
    make_sparse_tensor_type_proto,
    make_sparse_tensor_value_info,
    make_tensor_sequence_value_info,
    make_tensor_type_proto,
    make_tensor_value_info,
    make_value_info,
)
from lampo.onnx._make_values import (
    make_map,
    make_optional,
    make_sequence,
    make_sparse_tensor,
    make_tensor,
)
from lampo.onnx._messages import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
    TrainingInfoProto,
    ValueInfoProto,
)
from lampo.onnx._printable import (
    printable_attribute,
    printable_dim,
    printable_graph,
    printable_node,
    printable_tensor_proto,
    printable_type,
    printable_value_info,
)
from lampo.onnx._versions import OP_SET_ID_VERSION_MAP, VERSION_TABLE, find_min_ir_version_for

__all__ = [
    "OP_SET_ID_VERSION_MAP",
    "VERSION_TABLE",
    "find_min_ir_version_for",
    "get_all_tensor_dtypes",
    "get_attribute_value",
    "get_node_attr_value",
    "make_attribute",
    "make_attribute_ref",
    "make_empty_tensor_value_info",
    "make_function",
    "make_graph",
    "make_map",
    "make_map_type_proto",
    "make_model",
    "make_model_gen_version",
    "make_node",
    "make_operatorsetid",
    "make_opsetid",
    "make_optional",
    "make_optional_type_proto",
    "make_sequence",
    "make_sequence_type_proto",
    "make_sparse_tensor",
    "make_sparse_tensor_type_proto",
    "make_sparse_tensor_value_info",
    "make_tensor",
    "make_tensor_sequence_value_info",
    "make_tensor_type_proto",
    "make_tensor_value_info",
    "make_training_info",
    "make_value_info",
    "np_dtype_to_tensor_dtype",
    "printable_attribute",
    "printable_dim",
    "printable_graph",
    "printable_node",
    "printable_tensor_proto",
    "printable_type",
    "printable_value_info",
    "set_metadata_props",
    "set_model_props",
    "strip_doc_string",
    "tensor_dtype_to_field",
    "tensor_dtype_to_np_dtype",
    "tensor_dtype_to_storage_tensor_dtype",
    "tensor_dtype_to_string",
]


def make_node(
    op_type: str,
    inputs: Iterable[str],
    outputs: Iterable[str],
    name: str | None = None,
    doc_string: str | None = None,
    domain: str | None = None,
    overload: str | None = None,
    **kwargs: Any,
) -> NodeProto:
    """Makes a node. Other keywords are its attributes, by `make_attribute`; None leaves one out."""
    node = NodeProto(op_type=op_type, input=inputs, output=outputs, name=name or None)
    if doc_string:
        node.doc_string = doc_string
    if domain is not None:
        node.domain = domain
    if overload is not None:
        node.overload = overload
    if kwargs:
        given = [key for key in sorted(kwargs) if kwargs[key] is not None]
        node.attribute.extend([make_attribute(key, kwargs[key]) for key in given])
    return node


def make_opsetid(domain: str, version: int) -> OperatorSetIdProto:
    """Names one version of a domain's operators."""
    return OperatorSetIdProto(domain=domain, version=version)


make_operatorsetid = make_opsetid


def make_graph(
    nodes: Iterable[NodeProto],
    name: str,
    inputs: Iterable[ValueInfoProto],
    outputs: Iterable[ValueInfoProto],
    initializer: Iterable[TensorProto] | None = None,
    doc_string: str | None = None,
    value_info: Iterable[ValueInfoProto] | None = None,
    sparse_initializer: Iterable[SparseTensorProto] | None = None,
) -> GraphProto:
    """Makes a graph. Weights are shared, not copied."""
    return GraphProto(
        node=nodes,
        name=name,
        input=inputs,
        output=outputs,
        initializer=initializer,
        doc_string=doc_string or None,
        value_info=value_info,
        sparse_initializer=sparse_initializer,
    )


def make_function(
    domain: str,
    fname: str,
    inputs: Iterable[str],
    outputs: Iterable[str],
    nodes: Iterable[NodeProto],
    opset_imports: Iterable[OperatorSetIdProto],
    attributes: Iterable[str] | None = None,
    attribute_protos: Iterable[AttributeProto] | None = None,
    doc_string: str | None = None,
    overload: str | None = None,
    value_info: Iterable[ValueInfoProto] | None = None,
) -> FunctionProto:
    """Makes a function. `attributes` have no default, and `attribute_protos` are defaults."""
    return FunctionProto(
        domain=domain,
        name=fname,
        input=inputs,
        output=outputs,
        node=nodes,
        opset_import=opset_imports,
        attribute=attributes,
        attribute_proto=attribute_protos,
        doc_string=doc_string or None,
        overload=overload,
        value_info=value_info,
    )


def make_model(graph: GraphProto, **kwargs: Any) -> ModelProto:
    """Makes a model, by default in the newest IR version and opset.

    The keywords are `opset_imports` and the fields of ModelProto.
    """
    opsets = kwargs.pop("opset_imports", None)
    if opsets is None:
        opsets = [OperatorSetIdProto(version=_core.newest_opset(""))]
    for name in kwargs.keys() - ModelProto.DESCRIPTOR.fields_by_name.keys():
        raise FieldAccessError(f"ModelProto has no field {name!r}")
    defaults = {"ir_version": _core.ir_version, "opset_import": opsets}
    return ModelProto(graph=graph, **defaults | kwargs)


def make_model_gen_version(graph: GraphProto, **kwargs: Any) -> ModelProto:
    """As `make_model`, but by default in the oldest IR version that has the `opset_imports`."""
    model = make_model(graph, **kwargs)
    if "ir_version" not in kwargs:
        given = [] if kwargs.get("opset_imports") is None else model.opset_import
        model.ir_version = find_min_ir_version_for(given)
    return model


def _entries(pairs: Iterable[tuple[str, str]] | None) -> list[dict[str, str]]:
    return [{"key": key, "value": value} for key, value in pairs or ()]


def set_metadata_props(
    proto: ModelProto | GraphProto | FunctionProto | NodeProto | TensorProto | ValueInfoProto,
    dict_value: Mapping[str, str],
) -> None:
    """Replaces all the metadata of a message."""
    del proto.metadata_props[:]
    for entry in _entries(dict_value.items()):
        proto.metadata_props.add(**entry)


def set_model_props(model: ModelProto, dict_value: Mapping[str, str]) -> None:
    """Replaces all the metadata of a model."""
    set_metadata_props(model, dict_value)


def make_training_info(
    algorithm: GraphProto,
    algorithm_bindings: Iterable[tuple[str, str]],
    initialization: GraphProto | None,
    initialization_bindings: Iterable[tuple[str, str]] | None,
) -> TrainingInfoProto:
    """Makes a training step. A binding is a weight's name and the output that it takes."""
    return TrainingInfoProto(
        algorithm=algorithm,
        update_binding=_entries(algorithm_bindings),
        initialization=initialization,
        initialization_binding=_entries(initialization_bindings),
    )


def strip_doc_string(proto: _core.Message) -> None:
    """Clears `doc_string` in a message and in all messages inside it."""
    if not hasattr(proto, "ListFields"):
        raise wrong_type("proto", "a message", proto)
    for field in proto.DESCRIPTOR.fields:
        if field.name == "doc_string":
            proto.ClearField(field.name)
        elif field.message_type is not None and not field.has_presence:
            for item in getattr(proto, field.name):
                strip_doc_string(item)
        elif field.message_type is not None and proto.HasField(field.name):
            strip_doc_string(getattr(proto, field.name))


def __dir__() -> list[str]:
    return __all__
