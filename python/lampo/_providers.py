"""onnxruntime's execution providers, of which Lampo has the CPU's alone."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from lampo._errors import InvalidArgumentError, wrong_type

Providers: TypeAlias = Sequence[str | tuple[str, Mapping[Any, Any]]]
ProviderOptions: TypeAlias = Sequence[Mapping[Any, Any]]

CPU = "CPUExecutionProvider"


def get_available_providers() -> list[str]:
    """Returns `["CPUExecutionProvider"]`."""
    return [CPU]


def get_all_providers() -> list[str]:
    """Returns `["CPUExecutionProvider"]`."""
    return [CPU]


def get_device() -> str:
    """Returns `"CPU"`."""
    return "CPU"


def check_providers(providers: Providers | None, options: ProviderOptions | None) -> None:
    """Raises for malformed lists, and warns the caller's caller if they do not name the CPU."""
    if providers is None:
        return
    if isinstance(providers, str) or not isinstance(providers, Sequence):
        raise wrong_type("providers", "a list", providers)
    if options is not None and not isinstance(options, Sequence):
        raise wrong_type("provider_options", "a list", options)
    if options and len(options) != len(providers):
        raise InvalidArgumentError(
            f"there are {len(providers)} providers, but {len(options)} provider_options"
        )
    names = [entry[0] if isinstance(entry, tuple) and entry else entry for entry in providers]
    for name in names:
        if not isinstance(name, str):
            raise wrong_type("providers", "a name or a (name, options) tuple", name)
    if names and CPU not in names:
        warnings.warn(f"none of the providers {names} is available; using {CPU}", stacklevel=3)
