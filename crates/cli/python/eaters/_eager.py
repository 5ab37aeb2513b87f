"""Waiting for an answer that comes within microseconds.

Waking a process on an idle core can take three times as long as a turn. So an answer is awaited
without sleeping, for as long as that pays.
"""

import select
import sys
import time

_AWAKE_SECONDS = 100e-6
# After each wait in vain, twice as many answers are slept for, up to this many.
_MAX_SLEEPS = 256


class EagerWait:
    """Call it before each read of the pipe. Windows cannot poll one, so there it does nothing."""

    def __init__(self, pipe: int) -> None:
        self._sleeps = self._sleeps_left = 0
        if sys.platform != "win32":
            self._poller = select.poll()
            self._poller.register(pipe, select.POLLIN)

    def __call__(self) -> None:
        if self._sleeps_left:
            self._sleeps_left -= 1
        elif sys.platform != "win32":
            deadline = time.perf_counter() + _AWAKE_SECONDS
            while not self._poller.poll(0) and time.perf_counter() < deadline:
                pass
            has_paid = time.perf_counter() < deadline
            self._sleeps = 0 if has_paid else min(2 * self._sleeps + 1, _MAX_SLEEPS)
            self._sleeps_left = self._sleeps
