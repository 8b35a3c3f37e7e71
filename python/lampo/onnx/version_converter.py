"""Rewrites a model for another opset, as `onnx.version_converter` does."""

import operator

from lampo import _core
from lampo._errors import InvalidModelError, UnsupportedError, wrong_type
from lampo._model_source import Model
from lampo.onnx._messages import ModelProto

__all__ = ["ConvertError", "convert_version"]


class ConvertError(UnsupportedError):
    """A node cannot be written in the other opset."""


def convert_version(model: Model, target_version: int) -> ModelProto:
    """Returns a copy for that opset of the default domain, with functions inlined.

    Any opset from 7 on can be raised. One can be lowered only if no operator in use changes.
    """
    try:
        opset = operator.index(target_version)
    except TypeError:
        raise wrong_type("target_version", "an int", target_version) from None
    try:
        return _core.convert_opset(model, opset)
    except (InvalidModelError, UnsupportedError) as error:
        raise ConvertError(str(error)) from None


def __dir__() -> list[str]:
    return __all__
