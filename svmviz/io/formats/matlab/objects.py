"""MATLAB's tables, categoricals and strings.

MathWorks does not publish their layout; the mat-io project worked it out. Where an object is used, the file has only a
reference: a mark, a shape, the object's number and its class's. The contents of all objects are in one cell array,
whose first item is an index to the others.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from svmviz.core.arrays import Labels

_REFERENCE = 0xDD000000
_MISSING_STRING = 2**64 - 1
_STORED_IN_A_CELL = 1


@dataclass(frozen=True)
class TableObject:
    variables: dict[str, Any]
    height: int


class Objects:
    def __init__(self, subsystem: Any) -> None:
        self._objects: list[tuple[str, dict[str, Any]]] = []
        if isinstance(subsystem, dict) and "MCOS" in subsystem:
            self._objects = _classes_and_properties(subsystem["MCOS"].ravel())

    def resolve(self, value: Any) -> Any:
        """What a reference stands for, or None if it holds no points. Any other value is returned as it is."""
        if not (isinstance(value, np.ndarray) and value.dtype.char in "IL" and value.size > 2):
            return value
        if value.flat[0] != _REFERENCE:
            return value
        if value.size != 6 or not 0 < value.flat[4] < len(self._objects):  # An array of objects, or a deleted one.
            return None
        match self._objects[value.flat[4]]:
            case "string", {"any": np.ndarray() as words}:
                return _strings(words.ravel())
            case "categorical" | "nominal" | "ordinal", {"categoryNames": np.ndarray() as names, "codes": codes}:
                return None if codes is None else np.array(["", *_texts(names)])[codes.astype(int)]
            case "table", {"data": np.ndarray() as data, "varnames": names, "nrows": height, "props": extras}:
                return _table(data, extras.get("VariableNamesOriginal"), names, height)
            case "timetable", {"any": {"data": np.ndarray() as data, "varNames": names, "numRows": height} as extras}:
                return _table(data, extras.get("varNamesOrig"), names, height)
        return None


def _classes_and_properties(cells: Any) -> list[tuple[str, dict[str, Any]]]:
    """Each object, by its number. The index is a version, a count, the offsets of its parts, and then the names."""
    index = cells[0].tobytes()
    offsets = np.frombuffer(index, "<u4", 5, 8).tolist()
    names = ["", *index[40 : offsets[0]].decode().split("\0")]
    classes, custom, objects, ordinary = (np.frombuffer(index[start:stop], "<u4") for start, stop in pairwise(offsets))
    custom_lists, ordinary_lists = _property_lists(custom), _property_lists(ordinary)
    found = []
    for kind, _, _, custom_number, ordinary_number, _ in objects.reshape(-1, 6).tolist():
        # A class with its own way of saving has its properties in the first set of lists.
        listed = custom_lists[custom_number] if custom_number else ordinary_lists[ordinary_number]
        properties = {names[name]: cells[2 + place] for name, how, place in listed if how == _STORED_IN_A_CELL}
        found.append((names[classes[4 * kind + 1]], properties))
    return found


def _property_lists(words: Any) -> list[list[list[int]]]:
    """Each list is a count, then a name, a way of storing and a place for each property, padded to an even length."""
    lists, start = [], 0
    while start < len(words):
        stop = start + 1 + 3 * int(words[start])
        lists.append(words[start + 1 : stop].reshape(-1, 3).tolist())
        start = stop + stop % 2
    return lists or [[]]


def _strings(words: Any) -> Labels:
    """The words are a version, a shape, the length of each string, and then all the text in UTF-16."""
    start = 2 + int(words[1])
    shape = words[2:start].tolist()
    stop = start + int(np.prod(shape))
    lengths = [0 if length == _MISSING_STRING else 2 * length for length in words[start:stop].tolist()]
    text = words[stop:].astype("<u8").tobytes()
    ends = pairwise(np.cumsum([0, *lengths]).tolist())
    return np.array([text[a:b].decode("utf-16-le", "replace") for a, b in ends], dtype=str).reshape(shape, order="F")


def _table(data: Any, typed_names: Any, names: Any, height: Any) -> TableObject:
    """Names that are not identifiers, such as "花瓣 (cm)", are kept as typed beside a plainer set."""
    titles = _texts(names if typed_names is None else typed_names)
    return TableObject(dict(zip(titles, data.flat, strict=True)), int(height.item()))


def _texts(cell: Any) -> list[str]:
    return ["" if text is None else text.item() for text in cell.flat]
