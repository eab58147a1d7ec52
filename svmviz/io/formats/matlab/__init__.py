"""MATLAB's .mat files, v4 to v7.3.

Each version is first read into the same plain values: an array of numbers, a column of str for the rows of a char
array, an array of objects for a cell, a dict for a struct, and (shape, rows, columns, values) for a sparse matrix.
Whatever cannot hold points is None.
"""

import io
import pickle
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.arrays import Labels
from svmviz.core.data.dataset import Dataset
from svmviz.io.formats.matlab import version5
from svmviz.io.formats.matlab.objects import Objects, TableObject
from svmviz.io.text import MAX_BYTES, check_bytes, unpacking

_MARKS = (b"\0\1IM", b"\1\0MI", b"\0\2IM", b"\2\0MI")


def recognises(content: bytes) -> bool:
    if content[124:128] in _MARKS or (content.startswith(b"MATLAB") and b"MAT-file" in content[:30]):
        return True
    # Version 4 has no signature. It starts with a type code, a shape, a complex flag and the length of a name.
    headers = [struct.unpack_from(f"{order}5I", content) for order in "<>" if len(content) > 20]
    return any(code < 1053 and is_complex < 2 and 0 < length < 256 for code, _, _, is_complex, length in headers)


def parse(content: bytes) -> dict[str, Any]:
    """Each matrix as a 2-D array of float64 or str, and each table as a dict of its columns."""
    with unpacking("This .mat file is damaged. Download it again as a binary file, or save it again from MATLAB."):
        if content.startswith(b"\x89HDF", 512):
            variables = _read_version7_3(content)
        elif content[124:128] in _MARKS:
            variables = version5.read(content)
        else:
            variables = _read_version4(content)
        objects = Objects(variables.pop("", None))
        return dict(part for name, value in variables.items() for part in _flatten(name, value, objects))


def _read_version7_3(content: bytes) -> dict[str, Any]:
    """In another process, because the HDF5 library can crash on a damaged file."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("version7_3.py")), str(MAX_BYTES)]
    size, variables = pickle.loads(
        subprocess.run(command, input=content, capture_output=True, timeout=60, check=True).stdout
    )
    check_bytes(size, "Unpacked, the .mat file")
    return variables


def _read_version4(content: bytes) -> dict[str, Any]:
    from scipy.io import loadmat

    return {
        name: value if isinstance(value, np.ndarray) else (value.shape, *value.tocoo().coords, value.data)
        for name, value in loadmat(io.BytesIO(content)).items()
    }


def _flatten(name: str, value: Any, objects: Objects) -> Iterator[tuple[str, Any]]:
    """The matrices and tables inside a variable, named as MATLAB would reach them."""
    value = objects.resolve(value)
    if isinstance(value, TableObject):
        yield name, dict(_columns(value, objects))
    elif isinstance(value, dict):
        for field, part in value.items():
            yield from _flatten(f"{name}.{field}", part, objects)
    elif isinstance(value, tuple):
        shape, rows, columns, values = value
        check_bytes(8 * int(shape[0]) * int(shape[1]), f"As a full matrix, {name}")
        if values.dtype.kind in "biuf":
            matrix = np.zeros(shape)
            matrix[rows, columns] = values
            yield name, matrix
    elif value is None or value.size == 0 or value.ndim > 2:
        return
    elif value.dtype.kind in "biuf":
        # MATLAB stores small whole doubles as bytes, in which arithmetic wraps around.
        check_bytes(8 * value.size, name)
        yield name, value.astype(np.float64)
    elif value.dtype.kind == "U":
        yield name, np.char.rstrip(value).reshape(len(value), -1)
    elif value.dtype.kind == "O":
        items = [np.empty(0) if item is None else objects.resolve(item) for item in value.flat]
        are_plain = all(isinstance(item, np.ndarray) and item.dtype.kind in "biufU" for item in items)
        if are_plain and all(item.size <= 1 for item in items):
            yield name, _matrix([item.item() if item.size else "" for item in items]).reshape(len(value), -1)
        elif are_plain and len(items) > 3 and {item.shape for item in items} == {(1, items[0].size)}:
            yield from _flatten(name, np.vstack(items), objects)  # One point in each cell.
        else:
            for k, item in enumerate(items, 1):
                yield from _flatten(f"{name}{{{k}}}", item, objects)


def _matrix(cells: list[Any]) -> Labels:
    return np.array(cells, dtype=str if any(isinstance(cell, str) for cell in cells) else np.float64)


def _columns(table: TableObject, objects: Objects) -> Iterator[tuple[str, Labels]]:
    """A variable of several columns is split as by `splitvars`. Dates and the like stand as a column of text."""
    for title, value in table.variables.items():
        matrix = dict(_flatten(title, value, objects)).get(title)
        if not isinstance(matrix, np.ndarray) or len(matrix) != table.height:
            check_bytes(8 * table.height, title)
            matrix = np.full((table.height, 1), "…")
        for k, column in enumerate(matrix.T, 1):
            part = f"{title}_{k}_1" if f"{title}_{k}" in table.variables else f"{title}_{k}"
            yield title if matrix.shape[1] == 1 else part, column


def write(dataset: Dataset) -> bytes:
    variables: dict[str, Any] = {"X": dataset.X, "task": dataset.task, "feature_names": dataset.feature_names}
    if dataset.y is not None:
        # Text goes in a cell array, since a char matrix pads it with spaces.
        variables["y"] = dataset.y.tolist() if dataset.y.dtype.kind == "U" else dataset.y[:, None]
        variables["label_name"] = dataset.label_name
    return version5.write(variables)
