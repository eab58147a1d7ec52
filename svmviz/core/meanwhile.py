"""What a thread does about a hot loop while another process is compiling it: interpret it, or wait."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from svmviz.core.errors import Checkpoint, carry_on
from svmviz.core.interpreting import NeedsMachineCode, interpreted

_LONGEST_CALL = 1.0  # Seconds. Past this, waiting for the compiler is the better bet.


@dataclass
class Meanwhile:
    checkpoint: Checkpoint = carry_on
    waiting: Checkpoint = carry_on
    """This one is called too, during a wait."""
    allowance: float = 0.0
    """For interpreting, in all. Work that may be saved or exported gets none."""
    spent: float = 0.0
    """Both are in seconds of processor time, so that a busy machine takes none away."""
    has_interpreted: bool = False

    @staticmethod
    def here() -> Meanwhile:
        return _here.get(None) or Meanwhile()

    @contextmanager
    def in_this_thread(self) -> Iterator[None]:
        token = _here.set(self)
        try:
            yield
        finally:
            _here.reset(token)

    def call(self, loop: Any, ready: Callable[[], bool], machine_code: Callable[[], Any], *arguments: Any) -> Any:
        if self.spent < self.allowance:
            with suppress(NeedsMachineCode):
                return self._interpreted(loop, arguments)
        while not ready():
            self.checkpoint()
            self.waiting()
            time.sleep(0.02)
        return machine_code()(*arguments)

    def _interpreted(self, loop: Any, arguments: tuple[Any, ...]) -> Any:
        before, start = self.spent, time.thread_time()

        def check() -> None:
            self.spent = before + (time.thread_time() - start)
            self.checkpoint()
            if self.spent > min(self.allowance, before + _LONGEST_CALL):
                raise TimeoutError

        self.has_interpreted = True
        return interpreted(loop, arguments, check)


_here: ContextVar[Meanwhile] = ContextVar("meanwhile")
