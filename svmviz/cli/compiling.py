"""Knowing when numba compiles, which takes seconds and passes no checkpoint."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from numba.core import event


class _Listener(event.Listener):
    def __init__(self, tell: Callable[[bool], None]) -> None:
        self._tell, self._depth = tell, 0

    def on_start(self, _: event.Event) -> None:
        self._depth += 1
        self._tell(True)

    def on_end(self, _: event.Event) -> None:
        self._depth -= 1
        self._tell(self._depth > 0)


def watching_compiler(tell: Callable[[bool], None]) -> AbstractContextManager[object]:
    """`tell` hears whether it is at work. Loading from the cache does not count."""
    return event.install_listener("numba:compile", _Listener(tell))
