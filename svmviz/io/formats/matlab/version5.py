"""The layout of versions 5 to 7, from MathWorks' "MAT-File Format".

A file is a header and a row of elements, each a type, a size and its bytes. A matrix is an element that holds others:
its class, shape, name and contents. SciPy will not do here. It keeps only the last of a file's objects, can crash on a
damaged file, and writes text that Octave cuts short.
"""

import math
import struct
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from svmviz.core.arrays import Floats, Labels
from svmviz.io.text import check_bytes

_INT8, _INT32, _UINT32, _DOUBLE, _MATRIX, _COMPRESSED, _UTF8, _UTF16, _UTF32 = 1, 5, 6, 9, 14, 15, 16, 17, 18
_DTYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
_DTYPES |= {_UTF8: "u1", _UTF16: "u2", _UTF32: "u4"}

_CELL, _STRUCT, _CHAR, _SPARSE, _DOUBLES, _OBJECT = 1, 2, 4, 5, 6, 17
_NUMERIC = range(6, 16)
_IS_COMPLEX, _IS_LOGICAL = 0x800, 0x200


class _Element(NamedTuple):
    type: int
    data: memoryview
    order: str

    def numbers(self) -> Any:
        return np.frombuffer(self.data, self.order + _DTYPES[self.type])

    def integers(self) -> tuple[int, ...]:
        return struct.unpack(f"{self.order}{len(self.data) // 4}i", self.data)


def read(content: bytes) -> dict[str, Any]:
    """The variables. The one without a name holds the contents of the objects."""
    order = "<" if content[126:128] == b"IM" else ">"
    variables = dict(map(_variable, _unpacked(memoryview(content)[128:], order)))
    if "" in variables:  # It is a file of its own, with a header of 8 bytes.
        variables[""] = _variable(next(_elements(variables[""].tobytes()[8:], order)))[1]
    return variables


def _elements(content: bytes | memoryview, order: str) -> Iterator[_Element]:
    data, position = memoryview(content), 0
    while position + 8 <= len(data):
        kind, size = struct.unpack_from(order + "II", data, position)
        if kind >> 16:  # Up to four bytes share their eight with the type and the size.
            yield _Element(kind & 0xFFFF, data[position + 4 : position + 4 + (kind >> 16)], order)
            position += 8
        else:
            yield _Element(kind, data[position + 8 : position + 8 + size], order)
            position += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _unpacked(data: memoryview, order: str) -> Iterator[_Element]:
    total = 0
    for element in _elements(data, order):
        if element.type == _MATRIX:
            yield element
            continue
        _, size = struct.unpack(order + "II", zlib.decompressobj().decompress(element.data[:1024], 8))
        check_bytes(total := total + size, "Unpacked, the .mat file")
        matrix = zlib.decompressobj().decompress(element.data, size + 9)
        if len(matrix) > size + 8:
            raise ValueError("The stream runs on past its stated size, so its checksum was not reached.")
        yield next(_elements(matrix, order))


def _variable(matrix: _Element) -> tuple[str, Any]:
    if not matrix.data:
        return "", None
    head, *parts = _elements(matrix.data, matrix.order)
    flags = head.integers()[0]
    kind = flags & 0xFF
    if kind == _OBJECT:  # Its name, its type system and its class, then a reference to its contents.
        return str(parts[0].data, "utf-8"), _variable(parts[-1])[1]
    shape, name, contents = parts[0].integers(), str(parts[1].data, "utf-8"), parts[2:]
    value: Any = None
    if flags & _IS_COMPLEX or 0 in shape:
        pass
    elif kind in _NUMERIC:
        value = contents[0].numbers().reshape(shape, order="F")
    elif kind == _CHAR and len(shape) == 2:
        value = _text(contents[0], shape)
    elif kind == _CELL:
        value = _cell(contents, shape)
    elif kind == _STRUCT:
        width, names, values = contents[0].integers()[0], contents[1].data, contents[2:]
        fields = [bytes(names[k : k + width]).partition(b"\0")[0].decode() for k in range(0, len(names), width)]
        cells = {field: _cell(values[k :: len(fields)], shape) for k, field in enumerate(fields)}
        value = {field: cell.item() if cell.size == 1 else cell for field, cell in cells.items()}
    elif kind == _SPARSE:
        rows, starts = contents[0].numbers(), contents[1].numbers()
        columns = np.searchsorted(starts, np.arange(min(starts[-1], len(rows))), side="right") - 1
        entries = np.ones(len(columns)) if flags & _IS_LOGICAL else contents[2].numbers()
        value = shape, rows[: len(columns)], columns, entries[: len(columns)]
    return name, value


def _cell(matrices: Sequence[_Element], shape: tuple[int, ...]) -> Any:
    value = cache(lambda matrix: _variable(matrix)[1])  # Labels repeat.
    return np.fromiter(map(value, matrices), object).reshape(shape, order="F")


def _text(element: _Element, shape: tuple[int, ...]) -> Labels:
    """The shape counts bytes if Octave wrote it, characters if SciPy did, and UTF-16 units if MATLAB did."""
    units = element.numbers()
    if element.type == _UTF8 and len(units) != math.prod(shape):
        text = str(element.data, "utf-8", "replace")
        size = 4 if len(text) == math.prod(shape) else 2
        units = np.frombuffer(text.encode(f"utf-{8 * size}-le"), f"<u{size}")
    codec = "utf-8" if units.itemsize == 1 else f"utf-{8 * units.itemsize}-le"
    rows = units.astype(f"<u{units.itemsize}").reshape(shape[0], -1, order="F") if len(units) else units[None]
    return np.array([[row.tobytes().decode(codec, "replace")] for row in rows])


def write(variables: dict[str, Floats | str | Sequence[str]]) -> bytes:
    """Matrices of doubles, text, and columns of cells of text."""

    def element(kind: int, data: bytes) -> bytes:
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    def matrix(value: Floats | str | Sequence[str], name: str = "") -> bytes:
        if isinstance(value, np.ndarray):
            kind, shape, contents = _DOUBLES, value.shape, element(_DOUBLE, value.astype("<f8").tobytes("F"))
        elif isinstance(value, str):
            # Every reader agrees on the length if each character is one unit.
            unit, codec = (_UTF16, "utf-16-le") if max(value, default="") <= "\uffff" else (_UTF32, "utf-32-le")
            kind, shape, contents = _CHAR, (1, len(value)), element(unit, value.encode(codec))
        else:
            kind, shape, contents = _CELL, (len(value), 1), b"".join(map(cache(matrix), value))
        head = element(_UINT32, struct.pack("<II", kind, 0)) + element(_INT32, struct.pack("<ii", *shape))
        return element(_MATRIX, head + element(_INT8, name.encode()) + contents)

    packed = [zlib.compress(matrix(value, name)) for name, value in variables.items()]
    header = b"MATLAB 5.0 MAT-file, written by svmviz".ljust(116) + bytes(8) + b"\0\1IM"
    return header + b"".join(struct.pack("<II", _COMPRESSED, len(data)) + data for data in packed)
