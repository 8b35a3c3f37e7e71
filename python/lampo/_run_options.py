"""The settings of one run, under onnxruntime's names."""

import numbers
from typing import Any

from lampo import _core
from lampo._errors import InvalidArgumentError, wrong_type
from lampo._options import integer_in


class RunOptions(_core.RunLimits):
    """The settings of a run. Any number of runs may share one, also at the same time.

    Only `terminate` and `timeout` have an effect. Setting an attribute that is not listed here
    raises AttributeError.
    """

    __slots__ = (
        "_entries",
        "log_severity_level",
        "log_verbosity_level",
        "logid",
        "only_execute_path_to_fetches",
    )

    def __init__(
        self,
        *,
        terminate: bool = False,
        timeout: float | None = None,
        log_severity_level: int = -1,
        log_verbosity_level: int = 0,
        logid: str = "",
        only_execute_path_to_fetches: bool = False,
    ) -> None:
        super().__init__()
        self.terminate = terminate
        self.timeout = timeout
        self.log_severity_level = log_severity_level
        self.log_verbosity_level = log_verbosity_level
        self.logid = logid
        self.only_execute_path_to_fetches = only_execute_path_to_fetches
        self._entries: dict[str, str] = {}

    @property
    def terminate(self) -> bool:
        """While it is set, from any thread, runs with these options raise CancelledError."""
        return self._terminate

    @terminate.setter
    def terminate(self, value: bool) -> None:
        self._terminate = bool(integer_in("terminate", value, range(2), "True or False"))

    @property
    def timeout(self) -> float | None:
        """The seconds, from its own start, after which each run raises CancelledError."""
        return self._timeout or None

    @timeout.setter
    def timeout(self, value: float | None) -> None:
        expected = "a positive number of seconds, or None"
        given: object = value
        if given is not None and (isinstance(given, bool) or not isinstance(given, numbers.Real)):
            raise wrong_type("timeout", expected, value)
        if value is not None and not value > 0:
            raise InvalidArgumentError(f"timeout: expected {expected}, but got {value}")
        self._timeout = float(value or 0)

    def add_run_config_entry(self, key: str, value: str) -> None:
        """Keeps an entry, which has no effect."""
        self._entries[key] = value

    def get_run_config_entry(self, key: str) -> str:
        """Returns an entry that was added."""
        if key not in self._entries:
            raise InvalidArgumentError(f"the options have no entry {key!r}")
        return self._entries[key]

    def __reduce__(self) -> tuple[Any, ...]:
        names = ("terminate", "timeout", *RunOptions.__slots__)
        state = {name: getattr(self, name) for name in names} | {"_entries": dict(self._entries)}
        return type(self), (), (getattr(self, "__dict__", None), state)

    def __repr__(self) -> str:
        return f"RunOptions(terminate={self.terminate}, timeout={self.timeout})"
