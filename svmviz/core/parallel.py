"""Sharing work among the cores. The caller works too, and never waits for a helper that has not begun."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from threading import Lock
from typing import TypeVar

from svmviz.core.process_wide import one_blas_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = min(os.cpu_count() or 1, 8)  # More would only queue for Python between the compiled loops.
_cores = Lock()
# Its threads start at their first use, and then sleep between uses. On a busy machine, starting one takes milliseconds.
_helpers = ThreadPoolExecutor(max(_THREADS - 1, 1), "svmviz")


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], *, worth_it: bool = True) -> list[Result]:
    """`work` on each item. Where other work has the cores already, as in a nested call, it is done in turn."""
    if len(items) < 2 or not worth_it:
        return [work(item) for item in items]
    with one_blas_thread:  # The matrix library's own threads would get in the way.
        if _THREADS == 1 or not _cores.acquire(blocking=False):
            return [work(item) for item in items]
        try:
            return _shared(work, items)
        finally:
            _cores.release()


def _shared(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    waiting, results = deque(range(len(items))), dict[int, Result]()

    def take_turns() -> None:
        try:
            while True:
                try:
                    number = waiting.popleft()
                except IndexError:
                    return
                results[number] = work(items[number])
        finally:
            waiting.clear()  # After an error, the others stop too.

    others = [_helpers.submit(copy_context().run, take_turns) for _ in range(min(_THREADS, len(items)) - 1)]
    try:
        take_turns()
    finally:
        wait(begun := [other for other in others if not other.cancel()])
    for other in begun:
        other.result()
    return [results[number] for number in range(len(items))]
