"""The exceptions. The extension module looks them up here by name."""


class Error(Exception):
    """The base of every exception that Lampo raises."""

    __module__ = "lampo"


class InvalidArgumentError(Error, ValueError):
    """An input, a shape, a value or an option is wrong."""

    __module__ = "lampo"


class InvalidTypeError(InvalidArgumentError, TypeError):
    """An argument is the wrong kind of Python object."""

    __module__ = "lampo"


class InvalidModelError(Error, ValueError):
    """The file or the graph breaks ONNX's rules."""

    __module__ = "lampo"


class UnsupportedError(Error, NotImplementedError):
    """The model or the request is valid, but this build cannot run it."""

    __module__ = "lampo"


class FileError(Error, OSError):
    """A file cannot be read or written."""

    __module__ = "lampo"


class MissingFileError(FileError, FileNotFoundError):
    """A model or its external data does not exist."""

    __module__ = "lampo"


class OutOfMemoryError(Error, MemoryError):
    """The memory that was needed could not be had."""

    __module__ = "lampo"


class CancelledError(Error, RuntimeError):
    """A run was stopped by the `terminate` or the `timeout` of its RunOptions."""

    __module__ = "lampo"


class InternalError(Error, RuntimeError):
    """A fault in Lampo, or in an operator added to it."""

    __module__ = "lampo"


class FieldIndexError(Error, IndexError):
    """A repeated field has no such position."""


class FieldAccessError(Error, AttributeError):
    """A field cannot be assigned to or deleted."""


class UnknownKeyError(InvalidArgumentError, KeyError):
    """A table, such as that of the element types, has no such entry."""

    __str__ = Exception.__str__


def wrong_type(name: str, expected: str, found: object) -> InvalidTypeError:
    """Makes the error for an argument of the wrong type."""
    return InvalidTypeError(f"{name}: expected {expected}, but got {type(found).__name__}")
