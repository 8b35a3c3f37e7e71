"""The formats that `load` and `save` know, and a way to add more."""

from collections.abc import Collection
from typing import Any, Protocol, TypeVar

from lampo import _core
from lampo._errors import InvalidArgumentError

_Proto = TypeVar("_Proto")


class ProtoSerializer(Protocol):
    """Turns messages into one format and back."""

    @property
    def supported_format(self) -> str:
        """The name that `format=` takes."""

    @property
    def file_extensions(self) -> Collection[str]:
        """The endings of file names that select the format, each with its dot."""

    def serialize_proto(self, proto: Any) -> Any:
        """Returns the bytes of a message."""

    def deserialize_proto(self, serialized: Any, proto: _Proto) -> _Proto:
        """Fills `proto` from bytes and returns it."""


class _BuiltIn:
    def __init__(self, name: str, *extensions: str) -> None:
        self.supported_format = name
        self.file_extensions = frozenset(extensions)

    def serialize_proto(self, proto: Any) -> bytes:
        return _core.encode_message(proto, self.supported_format)

    def deserialize_proto(self, serialized: bytes | str, proto: _Proto) -> _Proto:
        if isinstance(serialized, str) and self.supported_format != "protobuf":
            serialized = serialized.encode("utf-8", "surrogateescape")
        decoded = _core.decode_message(serialized, self.supported_format, proto)
        target: Any = proto
        if type(decoded) is type(proto):
            target.CopyFrom(decoded)
        else:  # a message of the onnx package
            target.ParseFromString(decoded.SerializeToString())
        return proto


class _Registry:
    def __init__(self, *serializers: ProtoSerializer) -> None:
        self._by_name: dict[str, ProtoSerializer] = {}
        self._names_by_extension: dict[str, str] = {}
        for serializer in serializers:
            self.register(serializer)

    def register(self, serializer: ProtoSerializer) -> None:
        """Adds a format, or replaces the one of the same name."""
        name = serializer.supported_format
        self._by_name[name] = serializer
        self._names_by_extension.update(dict.fromkeys(serializer.file_extensions, name))

    def get(self, fmt: str) -> ProtoSerializer:
        """Returns the serializer of a format."""
        if fmt not in self._by_name:
            known = ", ".join(self._by_name)
            raise InvalidArgumentError(f"unknown format {fmt!r}; the formats are {known}")
        return self._by_name[fmt]

    def get_format_from_file_extension(self, file_extension: str) -> str | None:
        """Returns the format that an extension such as ".onnx" stands for, if any."""
        return self._names_by_extension.get(file_extension)


registry = _Registry(
    _BuiltIn("protobuf", ".onnx", ".pb"),
    _BuiltIn("textproto", ".textproto", ".txtpb", ".prototxt", ".pbtxt"),
    _BuiltIn("json", ".json", ".onnxjson"),
    _BuiltIn("onnxtxt", ".onnxtxt", ".onnxtext"),
)

__all__ = ["ProtoSerializer", "registry"]


def __dir__() -> list[str]:
    return __all__
