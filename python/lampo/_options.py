"""The settings of a session and of a run, under onnxruntime's names."""

import enum
import operator
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lampo._errors import InvalidArgumentError, UnsupportedError, wrong_type

if TYPE_CHECKING:
    from lampo._custom_ops import OperatorLayer

_INT32_MAX = 2**31 - 1


class GraphOptimizationLevel(enum.IntEnum):
    """How far a session rewrites the graph. Each level includes those before it."""

    ORT_DISABLE_ALL = 0
    ORT_ENABLE_BASIC = 1
    ORT_ENABLE_EXTENDED = 2
    ORT_ENABLE_LAYOUT = 3
    ORT_ENABLE_ALL = 99


class ExecutionMode(enum.IntEnum):
    """Has no effect: nodes run one after another, each on all the threads."""

    ORT_SEQUENTIAL = 0
    ORT_PARALLEL = 1


class ExecutionOrder(enum.IntEnum):
    """Has no effect: Lampo chooses the order of the nodes."""

    DEFAULT = 0
    PRIORITY_BASED = 1
    MEMORY_EFFICIENT = 2


def integer_in(name: str, value: Any, allowed: range | list[int], expected: str) -> int:
    """Returns `value` as an int, or says that `name` is not what is `expected`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(name, expected, value) from None
    if number not in allowed:
        raise InvalidArgumentError(f"{name}: expected {expected}, but got {number}")
    return number


def half_type_name(name: str, dtype: Any) -> str:
    """Returns "float16" or "bfloat16", given that or NumPy's type of that name."""
    expected = '"float16" or "bfloat16"'
    if not isinstance(dtype, str | type | np.dtype):
        raise wrong_type(name, expected, dtype)
    text = dtype.__name__ if isinstance(dtype, type) else str(dtype)
    if text not in ("float16", "bfloat16"):
        raise InvalidArgumentError(f"{name}: expected {expected}, but got {text!r}")
    return text


@dataclass(slots=True, kw_only=True)
class SessionOptions:
    """The settings of a session, read once when it is made.

    Setting an attribute that is not listed here raises AttributeError.
    """

    intra_op_num_threads: int = 0
    """The threads that one run may use; 0 for the cores that this process may really use."""
    graph_optimization_level: GraphOptimizationLevel = GraphOptimizationLevel.ORT_ENABLE_ALL
    memory_limit: int | None = None
    """The bytes that the weights and one run may take. A run that needs more is refused."""
    deterministic: bool = False
    """Refuses a model with a node that could vary between runs."""
    seed: int | None = None
    """For random operators that have no seed of their own. Every run then draws the same values."""
    autocast: str | None = None
    """Runs the model as `convert_precision` would write it for "float16" or "bfloat16"."""
    enable_profiling: bool = False
    """Records the time of every node in every run, until `session.end_profiling()`."""
    profile_file_prefix: str = "lampo_profile"
    """The trace goes to "<prefix>_<date and time>.json"."""
    cache_dir: str | os.PathLike[str] | None = None
    """A folder that keeps the optimised graph and packed weights for later sessions to share."""

    # The rest cannot change a result in onnxruntime, and have no effect here.
    inter_op_num_threads: int = 0
    execution_mode: ExecutionMode = ExecutionMode.ORT_SEQUENTIAL
    execution_order: ExecutionOrder = ExecutionOrder.DEFAULT
    enable_cpu_mem_arena: bool = True
    enable_mem_pattern: bool = True
    enable_mem_reuse: bool = True
    use_deterministic_compute: bool = False
    use_per_session_threads: bool = True
    log_severity_level: int = -1
    log_verbosity_level: int = 0
    logid: str = ""
    _entries: dict[str, str] = field(default_factory=dict, init=False, repr=False)
    _operators: "OperatorLayer | None" = field(default=None, init=False, repr=False)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "intra_op_num_threads":
            value = integer_in(name, value, range(_INT32_MAX + 1), "a count of threads, or 0")
        elif name == "graph_optimization_level":
            levels = GraphOptimizationLevel
            value = levels(integer_in(name, value, list(levels), "a GraphOptimizationLevel"))
        elif name == "memory_limit" and value is not None:
            value = integer_in(name, value, range(1, 2**63), "a positive number of bytes, or None")
        elif name == "seed" and value is not None:
            value = integer_in(name, value, range(2**64), "a number in [0, 2**64), or None")
        elif name == "autocast" and value is not None:
            value = half_type_name(name, value)
        elif name in ("deterministic", "enable_profiling"):
            value = bool(integer_in(name, value, range(2), "True or False"))
        elif name == "profile_file_prefix" or (name == "cache_dir" and value is not None):
            if not isinstance(value, str | os.PathLike):
                raise wrong_type(name, "a path", value)
            value = os.fsdecode(value)
            if name == "cache_dir" and (not value or "\0" in value):
                raise InvalidArgumentError(f"{name}: expected a folder or None, but got {value!r}")
        elif name == "optimized_model_filepath":
            raise AttributeError(f"Lampo has no {name}; cache_dir keeps a compiled model instead")
        object.__setattr__(self, name, value)

    def register_custom_kernel(self, domain: str, op_type: str, fn: Callable[..., Any]) -> None:
        """Has sessions with these options run the operator as `fn(node, *inputs)`."""
        from lampo._custom_ops import add_node_kernel

        add_node_kernel(self, domain, op_type, fn)

    def register_custom_ops_library(self, path: str) -> None:
        """Raises UnsupportedError."""
        raise UnsupportedError(
            f"{path}: Lampo cannot load a library that was built for onnxruntime; "
            "add its operators with lampo.register_op or lampo.load_plugin"
        )

    def add_free_dimension_override_by_name(self, dim_name: str, dim_value: int) -> None:
        """Has no effect: a session is planned for every size."""

    def add_free_dimension_override_by_denotation(self, denotation: str, dim_value: int) -> None:
        """Has no effect: a session is planned for every size."""

    def add_session_config_entry(self, key: str, value: str) -> None:
        """Keeps an entry, which has no effect."""
        self._entries[key] = value

    def get_session_config_entry(self, key: str) -> str:
        """Returns an entry that was added."""
        if key not in self._entries:
            raise InvalidArgumentError(f"the options have no entry {key!r}")
        return self._entries[key]


def options_or_default(name: str, options: SessionOptions | None) -> SessionOptions:
    """Checks the argument `name`."""
    if options is None:
        return SessionOptions()
    if not isinstance(options, SessionOptions):
        raise wrong_type(name, "a lampo.SessionOptions", options)
    return options


def set_default_logger_severity(severity: int) -> None:
    """Has no effect: Lampo writes no log."""


def set_default_logger_verbosity(verbosity: int) -> None:
    """Has no effect: Lampo writes no log."""


def disable_telemetry_events() -> None:
    """Has no effect: Lampo has no telemetry."""
