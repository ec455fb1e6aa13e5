"""State that a forked child must neither use nor give back."""

import os
import sys
import weakref
from collections.abc import Callable
from typing import Any, Generic, NoReturn, Protocol, TypeVar

from ._errors import closed_error


class _Closeable(Protocol):
    def close(self) -> None:
        ...


State = TypeVar("State", bound=_Closeable)


class PerProcess(Generic[State]):
    """Makes a state for each process that asks, and closes it at exit or when collected.

    It goes by the process id, because a server that forks in C, such as uWSGI, need not run
    Python's fork hooks.
    """

    def __init__(self, make: Callable[[], State]) -> None:
        self.by_pid: dict[int, State] = {}
        self._make = make
        self._closed = False
        _instances.add(self)
        # This leaves it open, for exit handlers that run later and still draw.
        weakref.finalize(self, _close_own, self.by_pid)

    def __reduce__(self) -> NoReturn:
        raise TypeError("an allocator cannot be copied or pickled: both would make the same ids")

    def get(self) -> State:
        pid = os.getpid()
        if (state := self.by_pid.get(pid)) is None:
            for ancestor in self.by_pid.copy().keys() - {pid}:
                self.by_pid.pop(ancestor, None)
            # Atomic, so threads that race here get the same one.
            state = self.by_pid.setdefault(pid, self._make())
        # Last, or a close meanwhile would leave a new state in use.
        if self._closed:
            raise closed_error()
        return state

    def close(self) -> None:
        self._closed = True
        _close_own(self.by_pid)


def _close_own(by_pid: dict[int, Any]) -> None:
    if (state := by_pid.pop(os.getpid(), None)) is not None:
        state.close()


def _forget_inherited() -> None:
    """A descendant can get the process id of an ancestor that has ended."""
    for instance in _instances:
        instance.by_pid.clear()


_instances: weakref.WeakSet[PerProcess[Any]] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_inherited)
