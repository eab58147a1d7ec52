"""NumPy's .npy and .npz. Nothing is ever unpickled."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from svmviz.core.arrays import Labels
from svmviz.core.errors import InputError
from svmviz.io.text import check_bytes, unpacking

_SIGNATURE = b"\x93NUMPY"
_POINTS = re.compile(r"the array|x(_?train)?|train_?x", re.I)
"""An array of another name that is no matrix is passed over, as images beside their flattened data are."""


def recognises(content: bytes) -> bool:
    """An archive begins with the name of its first member."""
    first_member = content[30 : 30 + int.from_bytes(content[26:28], "little")]
    return content.startswith(_SIGNATURE) or (content.startswith(b"PK\x03\x04") and first_member.endswith(b".npy"))


def parse(content: bytes) -> dict[str, Any]:
    """Each matrix as a 2-D array of float64 or str, and each array with named fields as a dict of its columns."""
    with unpacking("This NumPy file is damaged. Download or save it again."):
        if content.startswith(_SIGNATURE):
            return dict(_variable("the array", io.BytesIO(content)))
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, the archive")
            members = {name.removesuffix(".npy"): archive.open(name) for name in archive.namelist()}
            if list(members) == ["arr_0", "arr_1"]:  # savez(file, X, y)
                members = dict(zip("Xy", members.values(), strict=True))
            return dict(part for name, file in members.items() for part in _variable(name, file))


def _variable(name: str, file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    if npy.read_magic(file) == (1, 0):
        shape, _, dtype = npy.read_array_header_1_0(file)
    else:
        shape, _, dtype = npy.read_array_header_2_0(file)
    if dtype.hasobject:
        raise InputError(
            f"The values of {name} are pickled Python objects, which are not safe to open. "
            "Save them with .astype(float) or .astype(str)."
        )
    check_bytes(max(8, dtype.itemsize) * math.prod(shape), "The array")
    if len(shape) > 2 and _POINTS.fullmatch(name):
        raise InputError(
            f"The shape of {name} is {' × '.join(map(str, shape))}, and points need a matrix. "
            f"Save it with .reshape({shape[0]}, -1)."
        )
    file.seek(0)
    array = np.load(file, allow_pickle=False)
    if array.dtype.names:
        fields = {field: _values(array[field]) for field in array.dtype.names}
        yield name, {field: values for field, values in fields.items() if values is not None and values.ndim == 1}
    elif array.size and array.ndim <= 2 and (values := _values(array)) is not None:
        yield name, values if values.ndim == 2 else values.reshape(-1, 1)


def _values(array: Any) -> Labels | None:
    """As numbers or text. Dates and complex numbers are neither."""
    if array.dtype.kind in "biuf":
        return array.astype(np.float64)
    if array.dtype.kind == "S":
        return np.char.decode(array, "utf-8", "replace")
    return array if array.dtype.kind == "U" else None
