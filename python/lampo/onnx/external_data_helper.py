"""Moves the data of tensors between a model and the files beside it."""

import operator
import os
import uuid
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias

from lampo import _core
from lampo._errors import InvalidArgumentError, InvalidModelError, wrong_type
from lampo.onnx._messages import ModelProto, TensorProto

_Path: TypeAlias = str | os.PathLike[str]

_ALLOWED_EXTERNAL_DATA_KEYS = frozenset({"location", "offset", "length", "checksum", "basepath"})


def _encoded(name: str, path: object) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise wrong_type(name, "a path", path)
    return os.fsencode(path)


def _marks(
    location: _Path, one_file: bool, size_threshold: int, convert_attribute: bool
) -> tuple[str, bool, int, bool]:
    """Returns the members of the C++ ExternalDataOptions."""
    if not isinstance(size_threshold, float) and not hasattr(size_threshold, "__index__"):
        raise wrong_type("size_threshold", "a number", size_threshold)
    threshold = int(min(max(0, size_threshold), 2**62))
    name = os.fsdecode(_encoded("location", location))
    return name, not one_file, threshold, bool(convert_attribute)


def _byte_count(tensor: TensorProto, key: str, text: str | None) -> int | None:
    if text is None:
        return None
    if not (text.isascii() and text.isdigit()):
        raise InvalidModelError(
            f"tensor {tensor.name!r}: its external data's {key} is {text!r}, expected a "
            "non-negative number of bytes"
        )
    return int(text)


class ExternalDataInfo:
    """A tensor's `external_data` entries, as attributes. Unknown keys get a warning."""

    def __init__(self, tensor: TensorProto) -> None:
        entries = {entry.key: entry.value for entry in tensor.external_data}
        self.location: str = entries.get("location", "")
        self.offset = _byte_count(tensor, "offset", entries.get("offset"))
        self.length = _byte_count(tensor, "length", entries.get("length"))
        self.checksum: str | None = entries.get("checksum")
        self.basepath: str = entries.get("basepath", "")
        if unknown := sorted(entries.keys() - _ALLOWED_EXTERNAL_DATA_KEYS):
            warnings.warn(
                f"tensor {tensor.name!r}: ignoring each unknown external data key: {unknown[:10]}",
                stacklevel=2,
            )


def uses_external_data(tensor: TensorProto) -> bool:
    """Returns whether a tensor's data is in another file, or is marked to go there."""
    return bool(tensor.data_location == TensorProto.EXTERNAL)


def set_external_data(
    tensor: TensorProto,
    location: str,
    offset: int | None = None,
    length: int | None = None,
    checksum: str | None = None,
    basepath: str | None = None,
) -> None:
    """Marks one tensor, so that saving writes its `raw_data` to the file at `location`."""
    if not tensor.HasField("raw_data"):
        raise InvalidArgumentError(f"tensor {tensor.name!r} has no raw_data to store externally")
    entries = {
        "location": location,
        "offset": None if offset is None else operator.index(offset),
        "length": None if length is None else operator.index(length),
        "checksum": checksum,
        "basepath": basepath,
    }
    del tensor.external_data[:]
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in entries.items():
        if value is not None:
            tensor.external_data.add(key=key, value=str(value))


def remove_external_data_field(tensor: TensorProto, field_key: str) -> None:
    """Removes the `external_data` entries with a key."""
    for index in reversed(range(len(tensor.external_data))):
        if tensor.external_data[index].key == field_key:
            del tensor.external_data[index]


def load_external_data_for_tensor(tensor: TensorProto, base_dir: _Path) -> None:
    """Gives a tensor the data that its entries name, which makes it an ordinary tensor."""
    _core.load_external_data(tensor, _encoded("base_dir", base_dir))


def load_external_data_for_model(model: ModelProto, base_dir: _Path) -> None:
    """Loads every external tensor from the files in `base_dir`: all of them, or none."""
    _core.load_external_data(model, _encoded("base_dir", base_dir))


def convert_model_to_external_data(
    model: ModelProto,
    all_tensors_to_one_file: bool = True,
    location: str | None = None,
    size_threshold: int = 1024,
    convert_attribute: bool = False,
) -> None:
    """Marks tensors of at least `size_threshold` bytes, so that saving writes them to other files.

    They go to `location`, by default a random name, or else each to a file named after it. Only
    initializers are marked, unless `convert_attribute` adds the tensors in attributes.
    """
    name = location or f"{uuid.uuid4()}.data"
    marks = _marks(name, all_tensors_to_one_file, size_threshold, convert_attribute)
    _core.mark_external_data(model, marks)


def convert_model_from_external_data(model: ModelProto) -> None:
    """Removes the marks, so that saving gives one file. The data must have been loaded."""
    _core.unmark_external_data(model)


def save_external_data(tensor: TensorProto, base_path: _Path) -> None:
    """Appends a marked tensor's data to its file in the folder `base_path`, and records where."""
    _core.append_external_data(tensor, _encoded("base_path", base_path))


def write_external_data_tensors(model: ModelProto, filepath: _Path) -> ModelProto:
    """Appends each marked tensor to its file in the folder `filepath`, and drops its `raw_data`."""
    _core.append_external_data(model, _encoded("filepath", filepath))
    return model


def _get_all_tensors(onnx_model_proto: ModelProto) -> Iterator[TensorProto]:
    """Yields initializers and the tensors in attributes. Many tools import this private name."""

    def in_nodes(nodes: Any) -> Iterator[TensorProto]:
        for attribute in (attribute for node in nodes for attribute in node.attribute):
            if attribute.HasField("t"):
                yield attribute.t
            yield from attribute.tensors
            for graph in [attribute.g] if attribute.HasField("g") else attribute.graphs:
                yield from graph.initializer
                yield from in_nodes(graph.node)

    yield from onnx_model_proto.graph.initializer
    yield from in_nodes(onnx_model_proto.graph.node)
    for function in onnx_model_proto.functions:
        yield from in_nodes(function.node)


__all__ = [
    "ExternalDataInfo",
    "convert_model_from_external_data",
    "convert_model_to_external_data",
    "load_external_data_for_model",
    "load_external_data_for_tensor",
    "remove_external_data_field",
    "save_external_data",
    "set_external_data",
    "uses_external_data",
    "write_external_data_tensors",
]


def __dir__() -> list[str]:
    return __all__
