"""A script: `matlab_process.py FILE LIMIT` pickles (unpacked bytes, variables) to standard output.

Past the limit there are no variables. Each is a 2-D array of float64 or str, or for a table a dict of columns, so
the application needs neither pandas nor the readers. The script imports nothing of svmviz, to start quickly.
"""

import math
import pickle
import struct
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat

_COMPRESSED = 15


def unpacked_size(path: Path, content: bytes, order: str | None) -> int:
    """The size that the file declares, found without unpacking it."""
    sizes: list[int] = []
    if content.startswith(b"\x89HDF", 512):
        import h5py

        with h5py.File(path) as file:
            file.visititems(lambda _, item: sizes.append(8 * (getattr(item, "size", 0) or 0)))
        return sum(sizes)
    position = 128
    while order and position + 8 <= len(content):
        kind, length = struct.unpack_from(f"{order}II", content, position)
        position += 8
        if kind == _COMPRESSED:
            tag = zlib.decompressobj().decompress(content[position : position + 1024], 8)
            sizes.append(struct.unpack(f"{order}II", tag)[1])
        position += length
    return sum(sizes)


def load(path: Path, content: bytes, order: str | None) -> dict[str, Any]:
    """Only mat-io reads version 7.3 and objects such as tables, but it cuts short the UTF-8 text that SciPy writes."""
    if order is None:
        return loadmat(path, appendmat=False)
    has_objects = bool(content[116:124].strip(b" \0"))
    if has_objects or content.startswith(b"\x89HDF", 512):
        import matio

        return matio.load_from_mat(path)
    return loadmat(path, appendmat=False, uint16_codec="utf-16-le" if order == "<" else "utf-16-be")


def flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The matrices and tables inside a variable, named as MATLAB would reach them."""
    if type(value).__name__ == "DataFrame":
        yield name, {str(title): plain_column(column) for title, column in value.items()}
    elif type(value).__name__ == "Categorical":
        yield name, plain_column(value.ravel())[:, None]
    elif sparse.issparse(value):
        if value.dtype.kind != "c":
            yield name, value
    elif not isinstance(value, np.ndarray) or value.size == 0 or value.ndim > 2:
        return
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from flatten(f"{name}.{field}", value[field].item() if value.size == 1 else value[field])
    elif value.dtype.kind in "biuf":
        yield name, np.atleast_2d(value)
    elif value.dtype.kind in "UT":
        yield name, np.char.rstrip(np.array(value.tolist(), dtype=str)).reshape(len(value), -1)
    elif value.dtype.kind == "O":
        items = [np.asarray(item) for item in value.flat]
        if all(item.size <= 1 and item.dtype.kind in "biufUT" for item in items):
            yield name, np.array([item.item() if item.size else "" for item in items]).reshape(len(value), -1)
        elif len(items) > 3 and {item.shape for item in items} == {(1, items[0].size)}:  # One point in each cell.
            yield from flatten(name, np.vstack(items))
        else:
            for k, item in enumerate(value.flat, 1):
                yield from flatten(f"{name}{{{k}}}", item)


def plain_column(column: Any) -> Any:
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=np.float64)
    return np.array(["" if gap else str(np.squeeze(item)) for item, gap in zip(column, column.isna(), strict=True)])


def as_floats(value: Any) -> Any:
    """MATLAB stores small whole doubles as bytes, in which arithmetic wraps around."""
    if isinstance(value, dict) or value.dtype.kind == "U":
        return value
    return np.asarray(value.toarray() if sparse.issparse(value) else value, dtype=np.float64)


def main(path: Path, limit: int) -> tuple[int, dict[str, Any]]:
    content = path.read_bytes()
    order = {b"IM": "<", b"MI": ">"}.get(content[126:128])  # Version 4 has no such mark.
    if (size := unpacked_size(path, content, order)) > limit:
        return size, {}
    loaded = load(path, content, order)
    found = dict(part for name, value in loaded.items() if not name.startswith("__") for part in flatten(name, value))
    if (size := sum(8 * math.prod(getattr(value, "shape", ())) for value in found.values())) > limit:
        return size, {}
    return size, {name: as_floats(value) for name, value in found.items()}


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(main(Path(sys.argv[1]), int(sys.argv[2]))))
