"""Converts between NumPy values and ONNX's messages, through the functions of onnx's module."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lampo import _core
from lampo._errors import FieldIndexError, InvalidArgumentError, InvalidTypeError, wrong_type
from lampo.onnx._element_types import np_dtype_to_tensor_dtype
from lampo.onnx._make_values import item_field, make_map, tobytes_little_endian
from lampo.onnx._messages import MapProto, OptionalProto, SequenceProto, TensorProto
from lampo.onnx._rounding import packed, saturate_cast, to_float8e8m0, unpacked

__all__ = [
    "create_random_int",
    "from_array",
    "from_dict",
    "from_list",
    "from_optional",
    "saturate_cast",
    "to_array",
    "to_dict",
    "to_float8e8m0",
    "to_list",
    "to_optional",
    "tobytes_little_endian",
]


class _UnsupportedElementError(InvalidTypeError, NotImplementedError):
    """An array of objects holds something other than text; onnx raises NotImplementedError."""


def to_array(tensor: TensorProto, base_dir: str | None = None) -> NDArray[Any]:
    """Returns the elements; external data is looked for in `base_dir`.

    An array that is read from `raw_data` is read-only, and shares it where it is large and aligned.
    It stays valid and unchanged whatever happens to the message.
    """
    if not hasattr(tensor, "data_location"):
        raise wrong_type("tensor", "a TensorProto", tensor)
    if tensor.data_type == TensorProto.UNDEFINED:
        raise InvalidTypeError(f"the tensor {tensor.name!r} has no element type")
    if tensor.data_location == TensorProto.EXTERNAL:
        from lampo.onnx import external_data_helper

        loaded = TensorProto()
        loaded.CopyFrom(tensor)
        external_data_helper.load_external_data_for_tensor(loaded, base_dir or "")
        loaded.data_location = TensorProto.DEFAULT
        tensor = loaded
    return _core.tensor_to_array(tensor)


def from_array(array: NDArray[Any] | np.generic, /, name: str | None = None) -> TensorProto:
    """Makes a tensor of a copy of an array, in any layout and byte order."""
    elements = np.asarray(array)
    try:
        tensor = _core.tensor_from_array(elements)
    except InvalidTypeError as error:
        raise _UnsupportedElementError(*error.args) from None
    if name:
        tensor.name = name
    return tensor


def _kind_of(value: Any) -> int:
    if isinstance(value, Mapping):
        return SequenceProto.MAP
    return SequenceProto.SEQUENCE if isinstance(value, list) else SequenceProto.TENSOR


def _converters(elem_type: int) -> tuple[Callable[[Any], Any], Callable[..., Any]]:
    """The functions to and from the message of one kind of item."""
    if elem_type not in _CONVERTERS:
        raise InvalidTypeError(f"items of the kind {elem_type!r} have no form in NumPy")
    return _CONVERTERS[elem_type]


def to_list(sequence: SequenceProto, base_dir: str | None = None) -> list[Any]:
    """Returns the items as arrays, lists or dicts."""
    _, convert = _converters(sequence.elem_type)
    items = getattr(sequence, f"{item_field(sequence.elem_type)}s")
    return [convert(item, base_dir) for item in items]


def from_list(
    lst: Sequence[Any], name: str | None = None, dtype: int | None = None
) -> SequenceProto:
    """Makes a sequence of arrays, lists or dicts. `dtype` is a `SequenceProto.DataType`."""
    kinds = {_kind_of(item) for item in lst} or {SequenceProto.TENSOR}
    if len(kinds) > 1:
        raise InvalidTypeError("the items of the list are not the same kind of value")
    elem_type = kinds.pop() if dtype is None else dtype
    convert, _ = _converters(elem_type)
    fields: dict[str, Any] = {f"{item_field(elem_type)}s": map(convert, lst)}
    return SequenceProto(name=name or None, elem_type=elem_type, **fields)


def to_dict(map_proto: MapProto, base_dir: str | None = None) -> dict[Any, Any]:
    """Returns the entries; keys that are texts are bytes."""
    keys = map_proto.string_keys if map_proto.key_type == TensorProto.STRING else map_proto.keys
    values = to_list(map_proto.values, base_dir)
    if len(keys) != len(values):
        raise FieldIndexError(
            f"map {map_proto.name!r}: the numbers of keys and values are not the same: "
            f"{len(keys)} and {len(values)}"
        )
    return dict(zip(keys, values, strict=True))


def _type_of(value: Any) -> int | str:
    kind = _kind_of(value)
    if kind != SequenceProto.TENSOR:
        return item_field(kind)
    return np_dtype_to_tensor_dtype(np.asarray(value).dtype)


def from_dict(dict_: Mapping[Any, Any], name: str | None = None) -> MapProto:
    """Makes a map whose keys are all integers or all texts, and whose values have one type."""
    if not dict_:
        raise InvalidArgumentError("an empty dict has no type of key, so it makes no map")
    for part, items in (("keys", dict_.keys()), ("values", dict_.values())):
        if len(set(map(_type_of, items))) > 1:
            raise InvalidTypeError(f"the types of the dict's {part} are not the same")
    key_type = np_dtype_to_tensor_dtype(np.asarray(next(iter(dict_))).dtype)
    result = make_map(name or "", key_type, dict_, from_list(list(dict_.values())))
    if not name:
        result.ClearField("name")
    return result


def to_optional(optional: OptionalProto, base_dir: str | None = None) -> Any | None:
    """Returns the array, list or dict that is held, or None."""
    if optional.elem_type == OptionalProto.UNDEFINED:
        return None
    _, convert = _converters(optional.elem_type)
    field = item_field(optional.elem_type)
    return convert(getattr(optional, field), base_dir) if optional.HasField(field) else None


def from_optional(
    opt: Any | None, name: str | None = None, dtype: int | None = None
) -> OptionalProto:
    """Makes an optional of an array, a list, a dict or None. `dtype` is its `DataType`."""
    if dtype is None:
        dtype = OptionalProto.UNDEFINED if opt is None else _kind_of(opt)
    if dtype not in OptionalProto.DataType.values():
        raise InvalidTypeError(f"dtype: {dtype!r} is no OptionalProto.DataType")
    fields = {} if opt is None else {item_field(dtype): _converters(dtype)[0](opt)}
    return OptionalProto(name=name or None, elem_type=dtype, **fields)


_CONVERTERS: dict[int, tuple[Callable[[Any], Any], Callable[..., Any]]] = {
    SequenceProto.TENSOR: (from_array, to_array),
    SequenceProto.SEQUENCE: (from_list, to_list),
    SequenceProto.MAP: (from_dict, to_dict),
}


def create_random_int(input_shape: Sequence[int], dtype: DTypeLike, seed: int = 1) -> NDArray[Any]:
    """Returns seeded integers that fit both `dtype` and int32. NumPy's global seed is untouched."""
    target = np.dtype(dtype)
    if target.kind not in "iu":
        raise InvalidTypeError(f"dtype: expected one of NumPy's integer types, but got {target}")
    own, widest = np.iinfo(target.name), np.iinfo(np.int32)
    low, high = max(own.min, widest.min), min(own.max, widest.max)
    return np.random.RandomState(seed).randint(low, high, input_shape).astype(target)


# Quantisation scripts import these four from onnx, private though they are.


def _pack_4bitx2(array: NDArray[Any]) -> NDArray[np.uint8]:
    return packed(array, TensorProto.UINT4)


def _pack_2bitx4(array: NDArray[Any]) -> NDArray[np.uint8]:
    return packed(array, TensorProto.UINT2)


def _unpack_4bit(data: NDArray[np.uint8], dims: Sequence[int]) -> NDArray[np.uint8]:
    return unpacked(data, TensorProto.UINT4, dims)


def _unpack_2bit(data: NDArray[np.uint8], dims: Sequence[int]) -> NDArray[np.uint8]:
    return unpacked(data, TensorProto.UINT2, dims)


def __dir__() -> list[str]:
    return __all__
