"""Tables whose rows start on cache lines. numpy's need not, and then every wide load straddles two."""

from ctypes import addressof, c_char

import numpy as np

from svmviz.core.arrays import Reals

_LINE = 64  # Bytes.


def aligned(rows: int, width: int, kind: type = np.float32) -> Reals:
    """An empty table, with its rows widened to whole lines."""
    size = np.dtype(kind).itemsize
    width += -width % (_LINE // size)
    memory = np.empty(rows * width * size + _LINE, np.uint8)
    return np.ndarray((rows, width), kind, memory, -addressof(c_char.from_buffer(memory.data)) % _LINE)
