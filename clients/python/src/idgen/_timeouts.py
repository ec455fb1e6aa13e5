"""How long to wait for the database, and how long to pause between attempts."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ._errors import INVALID_PARAMETER, InvalidInput, timeout_error

DEFAULT_TIMEOUT = 10.0
LONGEST_SHARE = 10.0  # of one host. A share of an endless timeout would be endless too.


@dataclass
class Patience:
    deadline: float
    abandon: threading.Event | None
    later_deadline: Callable[[], float] | None = None

    def next_wait(self) -> float:
        """Short, so that `abandon` is seen soon. Raises once the patience is over."""
        if self.abandon and self.abandon.is_set():
            # A call that ends by itself spares the pool's connection.
            self.deadline = min(self.deadline, deadline_after(0.5))
        elif self.later_deadline and not seconds_until(self.deadline):
            self.deadline = self.later_deadline()
        if not seconds_until(self.deadline):
            raise timeout_error()
        return min(seconds_until(self.deadline), 0.05)


def checked_timeout(seconds: float) -> float:
    if not seconds > 0:
        raise InvalidInput(INVALID_PARAMETER, f"the timeout must be positive, not {seconds}")
    # math.inf is a natural way to say "for ever", and a lock would refuse it.
    return min(seconds, threading.TIMEOUT_MAX / 2)


def deadline_after(seconds: float) -> float:
    return time.monotonic() + seconds


def seconds_until(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)


def pauses() -> Iterator[float]:
    """The first retry comes at once: mostly an idle connection had been closed."""
    return itertools.chain([0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32], itertools.repeat(0.5))
