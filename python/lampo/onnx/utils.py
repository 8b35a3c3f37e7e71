"""Cuts the part between some values out of a model, as `onnx.utils` does."""

import os
from collections.abc import Iterable

from lampo import _core
from lampo._errors import InvalidArgumentError, MissingFileError
from lampo.onnx import checker
from lampo.onnx._files import load, save
from lampo.onnx._message_kind import require_message
from lampo.onnx._messages import ModelProto

__all__ = ["Extractor", "extract_model"]


class _MissingInputError(MissingFileError, InvalidArgumentError):
    """The model to cut, or its external data, does not exist."""


class Extractor:
    """Cuts parts out of a model that declares the types of the values to cut at."""

    def __init__(self, model: ModelProto) -> None:
        require_message("model", model, ModelProto)
        self.model = model
        self.graph = model.graph

    def extract_model(self, input_names: Iterable[str], output_names: Iterable[str]) -> ModelProto:
        """Returns the nodes, weights and functions that compute the outputs from the inputs."""
        part = _core.extract_model(self.model, input_names, output_names)
        part.producer_name = "onnx.utils.extract_model"
        part.ClearField("producer_version")
        return part


def extract_model(
    input_path: str | os.PathLike[str],
    output_path: str | os.PathLike[str],
    input_names: Iterable[str],
    output_names: Iterable[str],
    check_model: bool = True,
    infer_shapes: bool = True,
) -> None:
    """Saves the part of a model that computes the outputs from the inputs.

    A part that is too large for protobuf gets its weights in a file beside it, named with ".data".
    """
    if not output_names:
        raise InvalidArgumentError("output_names: expected at least one name")
    try:
        model = load(input_path)
    except MissingFileError as error:
        raise _MissingInputError(str(error)) from None
    if check_model:
        checker.check_model(model)
    if infer_shapes:
        model = _core.with_inferred_shapes(model, False)
    part = Extractor(model).extract_model(input_names, output_names)
    if check_model:
        checker.check_model(part)
    save(part, output_path, save_as_external_data=part.ByteSize() >= checker.MAXIMUM_PROTOBUF)


def __dir__() -> list[str]:
    return __all__
