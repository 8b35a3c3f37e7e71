"""Operators from outside the library: Python functions and plugins."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, overload

from lampo import _core
from lampo._errors import InvalidArgumentError, wrong_type
from lampo._op_adapters import NodeKernel, Operator
from lampo._op_signature import signature_of
from lampo._options import SessionOptions, integer_in, options_or_default

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])
_Add: TypeAlias = Callable[[_core.Registry | None], None]


class OperatorLayer:
    """One registration for the sessions of some options, over the earlier ones.

    It never changes, so copies of the options and their sessions share it. Through `add` it keeps
    the adapter alive, to which the extension refers only weakly, and can be pickled.
    """

    def __init__(self, below: "OperatorLayer | None", add: _Add) -> None:
        self.registry: _core.Registry = _core.Registry(None if below is None else below.registry)
        self._arguments = (below, add)
        add(self.registry)

    def __deepcopy__(self, memo: object) -> "OperatorLayer":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return OperatorLayer, self._arguments


def _add_to(method: str, arguments: tuple[Any, ...], registry: _core.Registry | None) -> None:
    getattr(_core, method)(registry, *arguments)


def _register(options: SessionOptions | None, method: str, *arguments: Any) -> None:
    """Calls a function of the extension, which is named because it could not be pickled."""
    add = partial(_add_to, method, arguments)
    if options is None:
        add(None)
    else:
        options._operators = OperatorLayer(options_or_default("options", options)._operators, add)


def _check_key(domain: object, op_type: object) -> None:
    if not isinstance(domain, str):
        raise wrong_type("domain", "a str", domain)
    if not isinstance(op_type, str):
        raise wrong_type("op_type", "a str", op_type)
    if not op_type or ":" in op_type:
        raise InvalidArgumentError(f"op_type: expected a name with no colon, but got {op_type!r}")


def _check_callable(name: str, function: object) -> None:
    if not callable(function):
        raise wrong_type(name, "a function", function)


def _output_names(outputs: int | Sequence[str]) -> list[str]:
    if isinstance(outputs, list | tuple) and all(isinstance(name, str) for name in outputs):
        if not outputs or len(set(outputs)) < len(outputs):
            raise InvalidArgumentError(f"outputs: expected distinct names, but got {outputs}")
        return list(outputs)
    count = integer_in("outputs", outputs, range(1, 1025), "a positive count, or a list of names")
    return ["output"] if count == 1 else [f"output{i}" for i in range(count)]


@overload
def register_op(
    domain: str,
    op_type: str,
    kernel: _Kernel,
    *,
    shape: Callable[..., Any] | None = None,
    memory: Callable[..., Any] | None = None,
    outputs: int | Sequence[str] = 1,
    since_version: int = 1,
    deterministic: bool = True,
    options: SessionOptions | None = None,
) -> _Kernel: ...
@overload
def register_op(
    domain: str,
    op_type: str,
    *,
    shape: Callable[..., Any] | None = None,
    memory: Callable[..., Any] | None = None,
    outputs: int | Sequence[str] = 1,
    since_version: int = 1,
    deterministic: bool = True,
    options: SessionOptions | None = None,
) -> Callable[[_Kernel], _Kernel]: ...
def register_op(
    domain: str,
    op_type: str,
    kernel: Callable[..., Any] | None = None,
    *,
    shape: Callable[..., Any] | None = None,
    memory: Callable[..., Any] | None = None,
    outputs: int | Sequence[str] = 1,
    since_version: int = 1,
    deterministic: bool = True,
    options: SessionOptions | None = None,
) -> Any:
    """Adds an operator, or overrides a built-in one, for the sessions that are made afterwards.

    Without `kernel`, this is a decorator.

    Args:
        domain: "" for the standard one.
        op_type: The operator's name.
        kernel: Called as `kernel(*inputs, **attributes)` on arrays; returns an array or a tuple of
            them. Its parameters are the schema: an input has no default, or None if it is optional;
            an attribute is keyword-only or has another default.
        shape: Called the same way on `TensorInfo`s; returns one for each output. Without it, the
            outputs are not planned and nothing is inferred through the node.
        memory: Called like `shape`; returns the bytes that the kernel needs beside its inputs and
            outputs, which memory plans and limits then count.
        outputs: Their number, or their names.
        since_version: The first opset of `domain` that has this version of the operator.
        deterministic: Whether equal inputs give equal outputs, so that a node may be folded or
            merged with its twin.
        options: Limits the operator to sessions with these options; otherwise it is global.
    """
    _check_key(domain, op_type)
    for name, function in {"shape": shape, "memory": memory}.items():
        if function is not None:
            _check_callable(name, function)
    names = _output_names(outputs)
    since = integer_in("since_version", since_version, range(1, 2**31), "an opset")

    def register(function: _Kernel) -> _Kernel:
        _check_callable("kernel", function)
        is_builtin = _core.is_builtin(domain, op_type)
        signature = None if is_builtin else signature_of(function, names, bool(deterministic))
        adapter = Operator(function, shape, memory, signature)
        parts = (signature, adapter, shape is not None, memory is not None)
        _register(options, "add_operator", domain, op_type, since, *parts)
        return function

    return register if kernel is None else register(kernel)


def add_node_kernel(
    options: SessionOptions, domain: str, op_type: str, fn: Callable[..., Any]
) -> None:
    """Does the work of `register_custom_kernel`."""
    _check_key(domain, op_type)
    _check_callable("fn", fn)
    _register(options, "add_kernel", domain, op_type, NodeKernel(fn))


def load_plugin(path: str | os.PathLike[str], options: SessionOptions | None = None) -> None:
    """Adds the operators of a shared library, globally or for sessions with these options.

    This runs the library's code. One that was built for another version of Lampo is refused first.
    """
    # A pickle of the options may be loaded in another working directory.
    if options is not None and isinstance(path, str | Path) and Path(path).exists():
        path = Path(path).absolute()
    _register(options, "load_plugin", path)
