"""Every shape of a model, and each operator's scratch memory, before anything runs."""

import enum
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from lampo import _core
from lampo._errors import wrong_type
from lampo._model_source import Model
from lampo._outline import Limits, copy_to_infer, infer_in_place
from lampo._sym_dim import DimLike, SymDim, SymShape, dim_handle

__all__ = [
    "Device",
    "SymDim",
    "SymShape",
    "compute_peak_memory",
    "infer_shapes_model",
    "peak_memory_formula",
    "symbol_bounds",
]

_Bounds: TypeAlias = Mapping[str, tuple[int | None, int | None]]
_NO_LIMIT = 2**63 - 1


class Device(enum.Enum):
    """Where an operator runs."""

    kCPU = 0  # noqa: N815


def _limits(bounds: _Bounds | None) -> Limits:
    if bounds is None:
        return []
    if not isinstance(bounds, Mapping):
        raise wrong_type("bounds", "a mapping from names to pairs", bounds)
    limits = []
    for name, pair in bounds.items():
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise wrong_type(f"bounds[{name!r}]", "a pair of a lower and an upper bound", pair)
        limits.append((name, pair[0] or 0, _NO_LIMIT if pair[1] is None else pair[1]))
    return limits


def infer_shapes_model(model: Model, *, bounds: _Bounds | None = None) -> Any:
    """Fills in `value_info` and the types of outputs, in subgraphs too, and returns the model.

    A `ModelProto` of either package is changed in place; a path or bytes give a new one. Each
    `dim_param` is a Python expression over symbols, using `+ - * // %`, `min`, `max` and
    `broadcast`. `bounds` limits symbols of the inputs, as in `{"seq": (1, 512)}`. A contradiction
    raises an error that names the node, and leaves the model as it was.
    """
    if isinstance(model, str | os.PathLike | bytes | bytearray | memoryview):
        model = _core.model_to_infer(model)
    infer_in_place(model, _limits(bounds), strict=True, name_inputs=True)
    return model


def symbol_bounds(
    model: Model, *, bounds: _Bounds | None = None
) -> dict[str, tuple[int, SymDim | None]]:
    """The least and the greatest value of each symbol that `infer_shapes_model` would write.

    They hold for all inputs that the model accepts. For a size that depends on data the greatest
    is an expression, and None stands for no limit. The model is not changed.
    """
    found = _core.infer_shapes(copy_to_infer(model), _limits(bounds), True, True)
    return {
        name: (low, None if high is None else SymDim(high)) for name, (low, high) in found.items()
    }


def peak_memory_formula(
    domain: str,
    op_type: str,
    device: Device,
    input_shapes: Iterable[Iterable[DimLike]],
    *,
    attributes: Iterable[Any] = (),
    types: Sequence[int] = (),
    threads: int = 1,
    opset: int | None = None,
) -> SymDim:
    """The bytes of scratch memory that an operator needs beside its inputs and outputs.

    `attributes` are `AttributeProto`s, such as a node's. `types` are the ONNX element types of the
    first inputs; the others are float32 where they can be. The result is not `is_known` if it
    depends on the contents of an input.
    """
    if not isinstance(device, Device):
        raise wrong_type("device", "a Device", device)
    lists = {"input_shapes": input_shapes, "attributes": attributes, "types": types}
    for name, items in lists.items():
        if not isinstance(items, Iterable):
            raise wrong_type(name, "a list", items)
    for name, text in {"domain": domain, "op_type": op_type}.items():
        if not isinstance(text, str):
            raise wrong_type(name, "a str", text)
    shapes = [[dim_handle(dim) for dim in SymShape(shape)] for shape in input_shapes]
    newest = _NO_LIMIT if opset is None else opset
    return SymDim(
        _core.peak_memory_formula(
            domain, op_type, shapes, list(attributes), list(types), threads, newest
        )
    )


def compute_peak_memory(
    domain: str,
    op_type: str,
    device: Device,
    input_shapes: Iterable[Iterable[DimLike]],
    *,
    attributes: Iterable[Any] = (),
    types: Sequence[int] = (),
    threads: int = 1,
    opset: int | None = None,
) -> int:
    """`peak_memory_formula` as a number: 0 if none is needed, or a needed size is symbolic."""
    size = peak_memory_formula(
        domain,
        op_type,
        device,
        input_shapes,
        attributes=attributes,
        types=types,
        threads=threads,
        opset=opset,
    )
    return int(size) if size.is_constant else 0


def __dir__() -> list[str]:
    return __all__
