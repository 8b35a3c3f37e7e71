"""Checks models and their parts against ONNX's rules, through the functions of `onnx.checker`."""

import warnings
from dataclasses import dataclass, field
from types import SimpleNamespace

from lampo import _core
from lampo._errors import (
    InvalidArgumentError,
    InvalidModelError,
    MissingFileError,
    UnsupportedError,
)
from lampo._model_source import Model
from lampo.onnx._message_kind import require_message
from lampo.onnx._messages import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    NodeProto,
    SparseTensorProto,
    TensorProto,
    ValueInfoProto,
)
from lampo.onnx.shape_inference import InferenceError

__all__ = [
    "DEFAULT_CONTEXT",
    "LEXICAL_SCOPE_CONTEXT",
    "MAXIMUM_PROTOBUF",
    "C",
    "ValidationError",
    "check_attribute",
    "check_function",
    "check_graph",
    "check_model",
    "check_node",
    "check_sparse_tensor",
    "check_tensor",
    "check_value_info",
]

# One class, so that it also catches what loading and inlining refuse, as it does in onnx.
ValidationError = InvalidModelError

MAXIMUM_PROTOBUF = 2**31
"""The size from which readers that use protobuf refuse a file. Lampo has no limit."""


class _MissingModelError(MissingFileError, InvalidModelError):
    """The model to check, or its external data, does not exist."""


@dataclass
class CheckerContext:
    """Stands in for the model around a part that is checked alone."""

    ir_version: int = _core.ir_version
    opset_imports: dict[str, int] = field(default_factory=dict)


class LexicalScopeContext:
    """The names that outer graphs define. As in onnx, Python can only make an empty one."""


DEFAULT_CONTEXT = CheckerContext(opset_imports={"": _core.newest_opset("")})
LEXICAL_SCOPE_CONTEXT = LexicalScopeContext()
C = SimpleNamespace(
    CheckerContext=CheckerContext,
    LexicalScopeContext=LexicalScopeContext,
    ValidationError=ValidationError,
)


def check_model(
    model: Model,
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
) -> None:
    """Raises `ValidationError` if the model breaks a rule. No weights are read.

    `full_check` infers types and shapes too, and raises `InferenceError` for a contradiction.
    `skip_opset_compatibility_check` lets a function use other versions of operators than the model.
    `check_custom_domain` refuses operators of any domain that have no schema and no function.
    """
    try:
        _core.check_model(model, bool(skip_opset_compatibility_check), bool(check_custom_domain))
    except MissingFileError as error:
        raise _MissingModelError(str(error)) from None
    if not full_check:
        return
    try:
        _core.with_inferred_shapes(model, True)
    except (InvalidArgumentError, InvalidModelError) as error:
        raise InferenceError(str(error)) from None
    except UnsupportedError as error:
        warnings.warn(f"types and shapes were not checked: {error}", stacklevel=2)


def _check_part(name: str, part: object, kind: type, ctx: CheckerContext) -> None:
    require_message(name, part, kind)
    _core.check_part(part, ctx.ir_version, dict(ctx.opset_imports))


def check_value_info(value_info: ValueInfoProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    """Checks that an input or output of a model declares its name, type and rank."""
    _check_part("value_info", value_info, ValueInfoProto, ctx)


def check_tensor(tensor: TensorProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    """Checks that the data is in the right field, and fits the type and shape in length."""
    _check_part("tensor", tensor, TensorProto, ctx)


def check_sparse_tensor(sparse: SparseTensorProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    """Checks the values, and that the indices ascend within the shape."""
    _check_part("sparse", sparse, SparseTensorProto, ctx)


def check_attribute(
    attr: AttributeProto,
    ctx: CheckerContext = DEFAULT_CONTEXT,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Checks that the attribute holds one valid value of its type."""
    _check_part("attr", attr, AttributeProto, ctx)


def check_node(
    node: NodeProto,
    ctx: CheckerContext = DEFAULT_CONTEXT,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Checks the node against its operator's schema in the context's opset."""
    _check_part("node", node, NodeProto, ctx)


def check_graph(
    graph: GraphProto,
    ctx: CheckerContext = DEFAULT_CONTEXT,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Checks every part, and that each value is defined once, before it is read."""
    _check_part("graph", graph, GraphProto, ctx)


def check_function(
    function: FunctionProto,
    ctx: CheckerContext | None = None,
    lexical_scope_ctx: LexicalScopeContext = LEXICAL_SCOPE_CONTEXT,
) -> None:
    """Checks the body, and that its operators have the same versions in the context's opsets."""
    _check_part("function", function, FunctionProto, ctx or CheckerContext())


def __dir__() -> list[str]:
    return __all__
