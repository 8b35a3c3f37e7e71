"""Values that a model hands from each run to the next."""

from collections.abc import Iterable, Mapping
from typing import Any

from numpy.typing import ArrayLike, NDArray

from lampo import _core
from lampo._arguments import integer
from lampo._errors import wrong_type
from lampo._run_options import RunOptions
from lampo._session import InferenceSession


class State:
    """Runs a session with some of its outputs bound to the next run's inputs.

    `bindings` maps each kept input to the output that gives its next value. Without it, each
    "past" input is bound to its "present" output. A key-value cache grows where it lies.

    One thread uses a state at a time, and a session may have any number of them.
    """

    def __init__(
        self, session: InferenceSession, bindings: Mapping[str, str] | None = None
    ) -> None:
        if bindings is not None and not isinstance(bindings, Mapping):
            raise wrong_type("bindings", "a dict from input names to output names", bindings)
        self._state = _core.State(session, dict(bindings or {}))

    @property
    def bindings(self) -> dict[str, str]:
        """For each kept input, the output that gives its next value."""
        return self._state.bindings()

    def grows_in_place(self, name: str) -> bool:
        """Returns whether the value of this kept input grows without being copied."""
        return self._state.grows_in_place(name)

    def run(
        self,
        output_names: Iterable[str] | None,
        input_feed: Mapping[str, Any],
        run_options: RunOptions | None = None,
    ) -> list[Any]:
        """Runs the session on the inputs that are not kept, and keeps the bound outputs.

        With no names it returns the outputs that are not bound. A kept input that has no value yet
        starts as zeros, with no positions along an axis that grows. A run that fails leaves the
        state as it was.
        """
        return self._state.run(output_names, input_feed, run_options)

    def get(self, name: str) -> NDArray[Any]:
        """Returns a copy of the value that a kept input will have in the next run."""
        return self._state.get(name)

    def set(self, name: str, value: ArrayLike) -> None:
        """Gives a kept input a copy of this value for the next run."""
        self._state.set(name, value)

    def reset(self) -> None:
        """Forgets all values, and keeps their memory."""
        self._state.reset()

    def reserve(self, positions: int) -> None:
        """Makes room for this many positions at the next run, so no cache moves until then."""
        self._state.reserve(integer("positions", positions))
