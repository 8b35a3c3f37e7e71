"""Replaces calls of a model's own functions by their nodes, as `onnx.inliner` does."""

from collections.abc import Iterable

from lampo import _core
from lampo._errors import UnsupportedError
from lampo._model_source import Model
from lampo.onnx._messages import ModelProto

__all__ = ["inline_local_functions", "inline_selected_functions"]


def inline_local_functions(model: Model, convert_version: bool = False) -> ModelProto:
    """Returns a copy with the functions inlined.

    A function that uses other versions of operators than the model stays, unless `convert_version`
    has its nodes converted.
    """
    return _core.inline_functions(model, [], True, bool(convert_version))


def inline_selected_functions(
    model: Model,
    function_ids: Iterable[tuple[str, str]],
    exclude: bool = False,
    inline_schema_functions: bool = False,
) -> ModelProto:
    """Inlines the functions with these (domain, name) pairs or, with `exclude`, all others."""
    if inline_schema_functions:
        raise UnsupportedError(
            "inline_schema_functions: Lampo's operators have kernels, and no bodies to inline"
        )
    return _core.inline_functions(model, function_ids, bool(exclude), False)


def __dir__() -> list[str]:
    return __all__
