"""Runs ONNX models on CPUs, through onnxruntime's interface."""

from lampo import _core, onnx, ops, reference, shapes
from lampo._builder import GraphBuilder
from lampo._built import BuiltNode, BuiltValue
from lampo._custom_ops import load_plugin, register_op
from lampo._errors import (
    CancelledError,
    Error,
    FileError,
    InternalError,
    InvalidArgumentError,
    InvalidModelError,
    InvalidTypeError,
    MissingFileError,
    OutOfMemoryError,
    UnsupportedError,
)
from lampo._generate import generate
from lampo._gradient import gradient
from lampo._io_binding import IOBinding, OrtValue
from lampo._op_adapters import TensorInfo
from lampo._options import (
    ExecutionMode,
    ExecutionOrder,
    GraphOptimizationLevel,
    SessionOptions,
    disable_telemetry_events,
    set_default_logger_severity,
    set_default_logger_verbosity,
)
from lampo._plan import LiveTensor, MemoryReport, TimelineStep, plan_memory
from lampo._policies import autocast, convert_precision, set_deterministic
from lampo._providers import get_all_providers, get_available_providers, get_device
from lampo._run_options import RunOptions
from lampo._session import CacheStatus, InferenceSession, MemoryUsage, ModelMetadata, NodeArg
from lampo._state import State
from lampo._tape import Tape
from lampo._tensor import Tensor

__version__ = _core.version

__all__ = [
    "BuiltNode",
    "BuiltValue",
    "CacheStatus",
    "CancelledError",
    "Error",
    "ExecutionMode",
    "ExecutionOrder",
    "FileError",
    "GraphBuilder",
    "GraphOptimizationLevel",
    "IOBinding",
    "InferenceSession",
    "InternalError",
    "InvalidArgumentError",
    "InvalidModelError",
    "InvalidTypeError",
    "LiveTensor",
    "MemoryReport",
    "MemoryUsage",
    "MissingFileError",
    "ModelMetadata",
    "NodeArg",
    "OrtValue",
    "OutOfMemoryError",
    "RunOptions",
    "SessionOptions",
    "State",
    "Tape",
    "Tensor",
    "TensorInfo",
    "TimelineStep",
    "UnsupportedError",
    "__version__",
    "autocast",
    "convert_precision",
    "disable_telemetry_events",
    "generate",
    "get_all_providers",
    "get_available_providers",
    "get_device",
    "gradient",
    "load_plugin",
    "onnx",
    "ops",
    "plan_memory",
    "reference",
    "register_op",
    "set_default_logger_severity",
    "set_default_logger_verbosity",
    "set_deterministic",
    "shapes",
]
