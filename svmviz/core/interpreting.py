"""Running a hot loop as the plain Python that it is. That is hundreds of times slower, and the last digits differ."""

from collections.abc import Callable, Iterator
from functools import cache
from types import CellType, FunctionType
from typing import Any

import numpy as np

from svmviz.core.errors import Checkpoint

# The checkpoint comes only between loops, so these keep each loop short.
_MOST_ALONG_AN_AXIS, _MOST_ELEMENTS = 2000, 1_000_000


class NeedsMachineCode(Exception):
    """The call was not interpreted, and its arrays are as they were."""


def interpreted(loop: Any, arguments: tuple[Any, ...], checkpoint: Checkpoint) -> Any:
    """Call a compiled function's source. The checkpoint may give the call up, by raising."""
    arrays = list(_arrays_in(arguments))
    if any(each.size > _MOST_ELEMENTS or max(each.shape) > _MOST_ALONG_AN_AXIS for each in arrays):
        raise NeedsMachineCode
    originals = [(each, each.copy()) for each in arrays if each.flags.writeable]
    try:
        with np.errstate(all="ignore"):
            return _plain(loop, checkpoint)(*arguments)
    except Exception as error:  # Python also raises where machine code gives ∞ or NaN.
        for each, original in originals:
            each[...] = original
        raise NeedsMachineCode from error


def _arrays_in(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from _arrays_in(part)


def _plain(loop: Any, checkpoint: Checkpoint) -> Callable[..., Any]:
    """A copy of the source that calls such copies of the other compiled functions."""

    def unwrapped(value: Any) -> Any:
        return copy_of(value.py_func) if hasattr(value, "py_func") else value

    @cache
    def copy_of(source: FunctionType) -> Callable[..., Any]:
        code, home = source.__code__, source.__globals__
        names = home | {name: unwrapped(home[name]) for name in code.co_names if name in home}
        cells = tuple(CellType(unwrapped(cell.cell_contents)) for cell in source.__closure__ or ())
        copy = FunctionType(code, names, argdefs=source.__defaults__, closure=cells)

        def checked(*arguments: Any, **keywords: Any) -> Any:
            checkpoint()
            return copy(*arguments, **keywords)

        return checked if "range" in code.co_names else copy  # A function with no loop costs less than a check.

    return copy_of(loop.py_func)
