"""A model made ready to run, with onnxruntime's interface."""

import copy
import copyreg
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from lampo import _core
from lampo._io_binding import IOBinding, OrtValue
from lampo._model_files import ModelFiles
from lampo._model_source import Model, model_source
from lampo._options import SessionOptions, options_or_default
from lampo._providers import CPU, ProviderOptions, Providers, check_providers
from lampo._run_options import RunOptions


@dataclass(frozen=True)
class NodeArg:
    """An input or an output of a model."""

    name: str
    type: str
    """Such as "tensor(float)"."""
    shape: list[int | str | None]
    """A size, a name or None for each axis; empty if the rank is unknown."""


@dataclass(frozen=True)
class ModelMetadata:
    """What a model says about itself."""

    producer_name: str
    producer_version: str
    graph_name: str
    graph_description: str
    domain: str
    description: str
    version: int
    custom_metadata_map: dict[str, str]


@dataclass(frozen=True)
class MemoryUsage:
    """What a session holds between runs."""

    weights_bytes: int
    arena_bytes: int
    """The arenas that are kept for the next runs."""


@dataclass(frozen=True)
class CacheStatus:
    """What the compiled cache did for a session."""

    state: str
    """One of "off", "loaded", "written" and "failed"."""
    path: str
    """The entry's file."""
    reason: str
    """Why it was written, or could not be."""


class InferenceSession(_core.Session):
    """Checks, optimises and plans a model once, so that `run` has only to compute.

    The model is a path, the contents of a file, or a ModelProto. It always runs on the CPU; a list
    of `providers` that does not name the CPU gives a warning.

    A pickle holds the options and the model or, if that is a path, the path and a digest.
    """

    # `run` is inherited from the extension, so that a call enters no Python frame.

    def __init__(
        self,
        path_or_bytes: Model,
        sess_options: SessionOptions | None = None,
        providers: Providers | None = None,
        provider_options: ProviderOptions | None = None,
    ) -> None:
        options = options_or_default("sess_options", sess_options)
        check_providers(providers, provider_options)
        source, is_path = model_source(path_or_bytes)
        # Later edits of a message must not reach a pickle. The copy shares the weights.
        source = copy.copy(source)
        self.__origin = ModelFiles(source) if is_path and isinstance(source, bytes) else source
        super().__init__(source, is_path, options, reference=False)
        self._options = copy.deepcopy(options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (type(self),), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(origin := self.__origin, ModelFiles):
            origin.require_unchanged()
            super().__init__(os.fsencode(origin.path), True, self._options, reference=False)
            origin.require_unchanged()  # it may have been replaced meanwhile
        else:
            super().__init__(origin, False, self._options, reference=False)

    def get_inputs(self) -> list[NodeArg]:
        """Returns the inputs that have no initializer."""
        return [NodeArg(*info) for info in self._inputs()]

    def get_overridable_initializers(self) -> list[NodeArg]:
        """Returns the inputs that have an initializer, and so need not be fed."""
        return [NodeArg(*info) for info in self._overridable_inputs()]

    def get_outputs(self) -> list[NodeArg]:
        """Returns the outputs, with inferred shapes where the model leaves them open."""
        return [NodeArg(*info) for info in self._outputs()]

    def get_modelmeta(self) -> ModelMetadata:
        """Returns what the model says about itself."""
        return ModelMetadata(**self._metadata())

    def get_memory_usage(self) -> MemoryUsage:
        """Returns what the session holds now; `lampo.plan_memory` foretells it."""
        return MemoryUsage(*self._memory_usage())

    def get_cache_status(self) -> CacheStatus:
        """Returns what came of `SessionOptions.cache_dir`."""
        return CacheStatus(*self._cache_status())

    def get_session_options(self) -> SessionOptions:
        """Returns a copy of the options that the session was made with."""
        return copy.deepcopy(self._options)

    def get_providers(self) -> list[str]:
        """Returns `["CPUExecutionProvider"]`."""
        return [CPU]

    def get_provider_options(self) -> dict[str, dict[str, str]]:
        """Returns the options of each provider; the CPU has none."""
        return {CPU: {}}

    def set_providers(
        self, providers: Providers | None = None, provider_options: ProviderOptions | None = None
    ) -> None:
        """Checks the lists as the constructor does. The session stays on the CPU."""
        check_providers(providers, provider_options)

    def disable_fallback(self) -> None:
        """Has no effect: there is no other provider."""

    def enable_fallback(self) -> None:
        """Has no effect: there is no other provider."""

    def io_binding(self) -> IOBinding:
        """Returns an empty binding for `run_with_iobinding`."""
        return IOBinding(self)

    def run_with_iobinding(
        self, iobinding: IOBinding, run_options: RunOptions | None = None
    ) -> None:
        """Runs the model on the bound inputs. It is no faster than `run`."""
        iobinding._run(self, run_options)

    def run_with_ort_values(
        self,
        output_names: Iterable[str] | None,
        input_dict_ort_values: Mapping[str, OrtValue],
        run_options: RunOptions | None = None,
    ) -> list[OrtValue]:
        """As `run`, for outputs that are tensors."""
        return [OrtValue(x) for x in self.run(output_names, input_dict_ort_values, run_options)]


def _blank(cls: type[InferenceSession]) -> InferenceSession:
    return cls.__new__(cls)


# So that `pool.submit(session.run, ...)` works. The type of bound methods is this extension's own.
copyreg.pickle(
    type(vars(_core.Session)["run"].__get__(object())),
    lambda method: (getattr, (method.__self__, method.__name__)),
)
