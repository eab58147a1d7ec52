"""A script: `version7_3.py LIMIT` reads a v7.3 file on standard input, and pickles (unpacked bytes, variables).

Past the limit there are no variables. The file is HDF5, with each array transposed and its MATLAB class in an
attribute. The script imports nothing of svmviz, to start quickly.
"""

import io
import pickle
import sys
from typing import Any

import h5py
import numpy as np


def value_of(item: Any) -> Any:
    attributes = item.attrs
    kind = attributes.get("MATLAB_class")
    if "MATLAB_empty" in attributes or kind == b"function_handle":
        return None
    if isinstance(item, h5py.Group):
        if "MATLAB_sparse" not in attributes:
            return {field: value_of(part) for field, part in item.items()}
        starts = item["jc"][()]
        rows, values = (item[part][()] if part in item else np.zeros(0, int) for part in ("ir", "data"))
        columns = np.searchsorted(starts, np.arange(len(rows)), side="right") - 1
        return (int(attributes["MATLAB_sparse"]), len(starts) - 1), rows, columns, values
    array = np.atleast_2d(item[()]).T
    if h5py.check_ref_dtype(item.dtype):  # A cell, or one field of an array of structs.
        file = item.file
        return np.fromiter((value_of(file[reference]) for reference in array.flat), object).reshape(array.shape)
    if kind == b"char":
        return np.array([[row.astype("<u2").tobytes().decode("utf-16-le", "replace")] for row in array])
    return array


def read(content: bytes, limit: int) -> tuple[int, dict[str, Any]]:
    with h5py.File(io.BytesIO(content)) as file:
        sizes: list[int] = []
        file.visititems(lambda _, item: sizes.append(8 * (getattr(item, "size", 0) or 0)))
        if sum(sizes) > limit:
            return sum(sizes), {}
        names = [name for name in file if name != "#refs#"]
        return sum(sizes), {"" if name == "#subsystem#" else name: value_of(file[name]) for name in names}


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(read(sys.stdin.buffer.read(), int(sys.argv[1]))))
