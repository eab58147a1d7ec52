"""The few process-wide settings that svmviz changes while it works, and puts back however its threads overlap."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ContextDecorator
from functools import cache
from threading import RLock
from typing import Any


class _Shared(ContextDecorator):
    """The first to enter makes the change, and the last to leave undoes it.

    If each saved and restored the setting itself, the second would save the first one's value, and leave it behind.
    """

    def __init__(self, change: Callable[[], Iterator[None]]) -> None:
        """`change` makes it before its one `yield`, and undoes it after."""
        self._change, self._lock, self._users = change, RLock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._under_way = self._change()
                next(self._under_way)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                next(self._under_way, None)


@_Shared
def one_blas_thread() -> Iterator[None]:
    # threadpoolctl's own `limit` takes as long as a small product.
    counts = [(library, library.num_threads) for library in _matrix_libraries()]
    for library, _ in counts:
        library.set_num_threads(1)
    yield
    for library, count in counts:
        library.set_num_threads(count)


@cache
def _matrix_libraries() -> Any:
    """Looking for them takes milliseconds. numpy's is the one that matters, and it is loaded by now."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@_Shared
def quick_switching() -> Iterator[None]:
    """Python's threads take turns every millisecond."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.001)
    yield
    sys.setswitchinterval(interval)


@_Shared
def collector_paused() -> Iterator[None]:
    """For making many small lists, which the garbage collector would scan again and again."""
    collecting = gc.isenabled()
    gc.disable()
    yield
    if collecting:
        gc.enable()


@_Shared
def imports_frozen() -> Iterator[None]:
    """A full collection of everything that imports have made would take as long as several frames."""
    # A program that has frozen its own objects is left alone, since thawing takes all. Python 3.12 freezes a few.
    if gc.get_freeze_count() > 1000:
        yield
        return
    modules = 0

    def freeze_after_imports(phase: str, _: object) -> None:
        nonlocal modules
        if phase == "stop" and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(freeze_after_imports)
    yield
    gc.callbacks.remove(freeze_after_imports)
    gc.unfreeze()
