"""The plain way to run a model, which the optimised one is tested against."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lampo import _core
from lampo._errors import UnsupportedError
from lampo._model_source import Model, model_source
from lampo._options import SessionOptions

__all__ = ["ReferenceEvaluator"]


class ReferenceEvaluator:
    """Runs the graph as written, node by node, with no rewriting, packing or arena.

    An operator that nothing provides is an error only in `run`, so that a kernel for it can be
    registered first.
    """

    def __init__(self, model: Model) -> None:
        source, self._is_path = model_source(model)
        # A new kernel means a new session, of the model as it was given. A copy shares the weights.
        self._source = copy.copy(source)
        self._options = SessionOptions()
        self._session: _core.Session | None = None
        try:
            session = self._ready_session()
        except UnsupportedError:
            given = os.fsdecode(source) if self._is_path and isinstance(source, bytes) else source
            self._inputs, self._outputs = _core.port_names(given)
        else:
            self._inputs = [name for name, _, _ in session._inputs()]
            self._outputs = [name for name, _, _ in session._outputs()]

    @property
    def input_names(self) -> list[str]:
        """The inputs that have no initializer."""
        return list(self._inputs)

    @property
    def output_names(self) -> list[str]:
        """The outputs of the graph."""
        return list(self._outputs)

    def register_custom_kernel(self, domain: str, op_type: str, fn: Callable[..., Any]) -> None:
        """Has this evaluator run the operator as `fn(node, *inputs)`, even if it is a built-in one.

        `node` is a `NodeProto`, and an input that it leaves out is None. The function returns an
        array, or a tuple with one for each output.
        """
        self._options.register_custom_kernel(domain, op_type, fn)
        self._session = None

    def run(self, names: Iterable[str] | None, feeds: Mapping[str, Any]) -> list[Any]:
        """Returns the named values, or all outputs if none is named."""
        return self._ready_session().run(names, feeds)

    def _ready_session(self) -> _core.Session:
        session = self._session
        if session is None:
            session = _core.Session(self._source, self._is_path, self._options, reference=True)
            self._session = session
        return session


def __dir__() -> list[str]:
    return __all__
