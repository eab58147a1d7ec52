"""Numbers and points, as people type them."""

import re
from collections.abc import Sequence

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.notation import counted, exact, listed, read_number, shortened
from svmviz.core.svm.inputs import LARGEST_NUMBER


def typed_number(text: str) -> float | str:
    """The number, or the text itself for the setting's own check to refuse."""
    plain = text.strip().replace("−", "-").replace(" ", "")
    whole, comma, fraction = plain.partition(",")
    # "0,5" is a decimal comma and "1,000,000" has separators, but "1,000" could be either.
    if comma and (len(fraction) != 3 or whole in ("", "0", "-0")):
        plain = plain.replace(",", "." if "," not in fraction else "")
    try:
        return read_number(plain)
    except ValueError:
        return text


def typed_coordinate(text: str, what: str = "A coordinate") -> float:
    value = typed_number(text)
    if isinstance(value, str) or not abs(value) <= LARGEST_NUMBER:
        raise InputError(f"{what} must be a number within ±{exact(LARGEST_NUMBER)}, not “{text}”.")
    return value


def typed_point(text: str, names: Sequence[str]) -> Floats:
    """Such as "(2, 0)", "2 0", "1/2, 3" or, with decimal commas, "0,5; 3"."""
    inner = text.strip().strip("()[]（）").replace("，", ",").replace("；", ";")
    if re.search(r"[;\t]", inner):
        separators = r"[;\t]"
    elif len(names) == 1:  # A comma between digits can then only be a decimal one.
        separators = r",\s+|\s+"
    else:
        separators = r"[,\s]"
    pieces = [piece for piece in re.split(separators, inner) if piece.strip()]
    if len(pieces) != len(names):
        raise InputError(f"A point has {counted(len(names), 'number')} here ({listed(names)}), not {len(pieces)}.")
    return np.array(list(map(_quotient, pieces)))


def _quotient(text: str) -> float:
    above, _, below = text.partition("/")
    top, bottom = typed_number(above), typed_number(below) if "/" in text else 1.0
    if isinstance(top, str) or isinstance(bottom, str) or not bottom or not abs(top / bottom) <= LARGEST_NUMBER:
        raise InputError(f"“{shortened(text.strip(), 30)}” is not a number within ±{exact(LARGEST_NUMBER)}.")
    return top / bottom
