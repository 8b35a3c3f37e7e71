"""Reads the arguments of a call as an operator's inputs and attributes."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lampo import _core
from lampo._errors import Error, InvalidArgumentError, InvalidTypeError, wrong_type
from lampo.onnx._element_types import np_dtype_to_tensor_dtype, tensor_dtype_to_np_dtype
from lampo.onnx._make_attributes import make_attribute
from lampo.onnx._messages import AttributeProto, TensorProto
from lampo.onnx._schema import NO_LIMIT, OpSchema, schema_from

MOST_OUTPUTS = 1 << 20

_Kind = OpSchema.AttrType
_VARIADIC = OpSchema.FormalParameterOption.Variadic
_ITEM_KINDS = {_Kind.FLOATS: _Kind.FLOAT, _Kind.INTS: _Kind.INT, _Kind.STRINGS: _Kind.STRING}
# For each numpy.dtype.kind, the types that Python's own values take when nothing else decides.
_LITERAL_TYPES = {
    "b": ("bool", "int64", "float"),
    "i": ("int64", "int32", "float", "double", "uint8"),
    "u": ("uint64",),
    "f": ("float", "double"),
    "c": ("complex64",),
}

_schemas: dict[int, OpSchema] = {}


def find_schema(op_type: str, domain: str, opset: int = NO_LIMIT) -> OpSchema | None:
    """Returns a public operator's version at an opset. The result is shared: do not change it."""
    identity = _core.schema_identity(op_type, opset, domain)
    if identity not in _schemas:
        fields = _core.find_schema(op_type, opset, domain)
        if fields is None:
            return None
        _schemas[identity] = schema_from(fields)
    return None if _schemas[identity].internal else _schemas[identity]


def no_such_operator(op_type: str, domain: str) -> str:
    """Returns the message for an unknown name, with the nearest known ones."""
    names = [name for other, name in _core.public_operators() if other == domain]
    near = get_close_matches(op_type, names)
    place = f" in the domain {domain!r}" if domain else ""
    hint = f"; similar names are {', '.join(near)}" if near else ""
    return f"there is no operator {op_type!r}{place}{hint}"


def integer(name: str, value: Any, least: int = -(2**63), most: int = 2**63 - 1) -> int:
    """Checks an argument that is an int, by default of 64 bits."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise wrong_type(name, "an int", value)
    if not least <= operator.index(value) <= most:
        raise InvalidArgumentError(f"{name} is {value}, but must be from {least} to {most}")
    return operator.index(value)


def whole_number(name: str, value: Any, most: int = NO_LIMIT) -> int:
    """Checks an argument that counts from 1."""
    return integer(name, value, 1, most)


def element_type(value: Any) -> int:
    """Returns ONNX's number for a type, given as that number, a dtype or a dtype's name."""
    if isinstance(value, int | np.integer):
        return int(value)
    if isinstance(value, str) and value not in np.sctypeDict:
        tensor_dtype_to_np_dtype(TensorProto.FLOAT)  # which teaches NumPy the names of ml_dtypes
    try:
        if value is not None:
            return np_dtype_to_tensor_dtype(object if value == "string" else value)
    except TypeError:
        pass
    raise InvalidTypeError(f"{value!r} is not an element type")


def split_arguments(
    schema: OpSchema, positional: Sequence[Any], named: Mapping[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """Returns the inputs, with None for those left out, and the attributes."""
    inputs, attributes = list(positional), {}
    for name, value in named.items():
        if name in schema.attributes:
            attributes[name] = value
            continue
        names = [parameter.name for parameter in schema.inputs if parameter.option != _VARIADIC]
        if name not in names:
            raise InvalidTypeError(
                f"{schema.name}: version {schema.since_version} has no input or attribute "
                f"{name!r}; it has {', '.join([*names, *schema.attributes]) or 'none'}"
            )
        index = names.index(name)
        if index < len(positional):
            raise InvalidTypeError(f"{schema.name}: the input {name!r} is given twice")
        inputs += [None] * (index + 1 - len(inputs))
        inputs[index] = value
    while inputs and inputs[-1] is None:
        inputs.pop()
    return inputs, attributes


def _as_scalar(kind: int, value: Any) -> Any:
    if hasattr(value, "__array__") and not isinstance(value, type) and np.ndim(value) == 0:
        value = np.asarray(value).item()
    if kind == _Kind.FLOAT and isinstance(value, Real):
        return float(value)
    if kind == _Kind.INT and isinstance(value, int):
        return int(value)
    if kind == _Kind.INT and isinstance(value, type | np.dtype | str):
        return element_type(value)
    if kind == _Kind.STRING and isinstance(value, str | bytes):
        return value
    raise InvalidTypeError(f"expected {_Kind(kind).name.lower()}, but got {type(value).__name__}")


def _as_kind(kind: _Kind, value: Any) -> Any:
    if kind in _ITEM_KINDS:
        items = np.asarray(value).tolist() if hasattr(value, "__array__") else value
        several = isinstance(items, Iterable) and not isinstance(items, str | bytes)
        return [_as_scalar(_ITEM_KINDS[kind], item) for item in (items if several else [items])]
    if kind in _ITEM_KINDS.values():
        return _as_scalar(kind, value)
    if kind == _Kind.TENSOR and not hasattr(value, "DESCRIPTOR"):
        return _core.tensor_from_array(as_array(value))
    return value


def make_attributes(schema: OpSchema, values: Mapping[str, Any]) -> list[AttributeProto]:
    """Converts each value to its attribute's type. None leaves the attribute out."""
    made = []
    for name, value in values.items():
        if value is None:
            continue
        kind = schema.attributes[name].type if name in schema.attributes else None
        try:
            converted = value if kind is None else _as_kind(kind, value)
            made.append(make_attribute(name, converted, attr_type=kind))
        except Error as error:
            raise type(error)(f"{schema.name}: attribute {name!r}: {error}") from None
    return made


def _natural_array(value: Any) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (ValueError, TypeError) as error:
        raise InvalidArgumentError(f"cannot make an array of it: {error}") from None
    if array.dtype.kind == "O" and not all(isinstance(item, str | bytes) for item in array.flat):
        raise InvalidTypeError(f"expected an array, numbers or strings, but got {value!r:.60}")
    return array.astype(object) if array.dtype.kind in "SUT" else array


@cache
def _dtype_named(name: str) -> np.dtype[Any]:
    return _core.numpy_dtype(TensorProto.DataType.Value(name.upper()))


def _usual_dtype(natural: NDArray[Any], allowed: set[str] | None) -> np.dtype[Any]:
    for name in _LITERAL_TYPES.get(natural.dtype.kind if natural.size else "f", ()):
        if allowed is None or f"tensor({name})" in allowed:
            return _dtype_named(name)
    if allowed and not natural.size and "tensor(int64)" in allowed:
        return _dtype_named("int64")
    return natural.dtype


def _converted(natural: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    kinds = natural.dtype.kind + dtype.kind
    if natural.size and kinds[0] != kinds[1] and ("O" in kinds or kinds[0] == "c"):
        raise InvalidArgumentError(f"{dtype} cannot hold {natural.tolist()!r:.60}")
    with np.errstate(all="ignore"):
        array = natural.astype(dtype)
    exact = dtype.kind in "biu" or (dtype.kind == "V" and "int" in dtype.name)
    if exact and not np.array_equal(array, natural):
        raise InvalidArgumentError(f"{dtype} cannot hold {natural.tolist()!r:.60}")
    return array


def as_array(value: Any, dtype: np.dtype[Any] | None = None) -> NDArray[Any]:
    """Whatever has a dtype keeps it, and Python's floats are float32, unless `dtype` says."""
    natural = _natural_array(value)
    if dtype is None and hasattr(value, "__array__"):
        return natural
    return _converted(natural, _usual_dtype(natural, None) if dtype is None else dtype)


def is_literal(value: Any) -> bool:
    """Whether it is a number, a string or a list of them, and so has no dtype of its own."""
    if isinstance(value, list | tuple):
        return all(is_literal(item) or isinstance(item, np.generic) for item in value)
    return isinstance(value, int | float | complex | str | bytes) and not hasattr(value, "dtype")


def parameter_at(schema: OpSchema, index: int) -> OpSchema.FormalParameter:
    """Returns the parameter for the input at this place."""
    if index >= schema.max_input:
        raise InvalidTypeError(f"{schema.name}: it takes at most {schema.max_input} inputs")
    return schema.inputs[min(index, len(schema.inputs) - 1)]


def literals_as_arrays(
    schema: OpSchema, inputs: Sequence[Any], dtype_of: Callable[[Any], np.dtype[Any] | None]
) -> list[Any]:
    """Gives each literal the type of the inputs that it must match, or else a usual one."""
    typed = list(inputs)
    groups: dict[str | int, list[int]] = {}
    for index, value in enumerate(inputs):
        if value is not None:
            parameter = parameter_at(schema, index)
            key = parameter.type_str if parameter.is_homogeneous else index
            groups.setdefault(key, []).append(index)
    for places in groups.values():
        allowed = parameter_at(schema, places[0]).types
        literals = [i for i in places if is_literal(inputs[i])]
        if not literals or not any(name.startswith("tensor") for name in allowed):
            continue
        known = [dtype_of(inputs[i]) for i in places if i not in literals]
        try:
            naturals = [_natural_array(inputs[i]) for i in literals]
            widest = max(naturals, key=lambda array: "buifcO".find(array.dtype.kind))
            dtype = next((d for d in known if d is not None), _usual_dtype(widest, allowed))
            for index, natural in zip(literals, naturals, strict=True):
                typed[index] = _converted(natural, dtype)
        except Error as error:
            name = parameter_at(schema, literals[0]).name
            raise type(error)(f"{schema.name}: {name}: {error}") from None
    return typed


def gives_tuple(schema: OpSchema, count: int) -> bool:
    """Whether a call returns a tuple: for several outputs, and for any number of parts."""
    if count != 1 or schema.output_arity >= 0:
        return count != 1
    return all(attribute.type != _Kind.GRAPH for attribute in schema.attributes.values())
