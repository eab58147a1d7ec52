"""Octave's text format: each variable is "# key: value" lines followed by its numbers."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmviz.core.errors import InputError
from svmviz.io.text import check_bytes

_MARK = "[#%](?<![^\n].)"  # At the start of a line. A pattern that began with ^ would be tried at every digit.
_NAME = re.compile(rf"{_MARK} name: *(\S+).*\n(?=[#%] type:)")
_KEY = re.compile(rf"{_MARK} (\w+): *(.*?) *$\n?", re.M)


def recognises(text: str) -> bool:
    return _NAME.search(text[:10_000]) is not None


def parse(text: str) -> dict[str, Any]:
    _, *parts = _NAME.split(text)
    blocks = zip(parts[::2], parts[1::2], strict=True)
    variables: dict[str, Any] = {}
    for name, block in blocks:
        try:
            variables |= _variables(name, block, blocks)
        except InputError:
            raise
        except (ValueError, OverflowError, LookupError, StopIteration) as error:
            line = text.count("\n", 0, text.find(block))
            raise InputError(
                f"Line {line}: the values of {name} do not match its stated type and size. Save it again from Octave."
            ) from error
    return variables


def _variables(name: str, block: str, following: Iterator[tuple[str, str]]) -> dict[str, Any]:
    """One variable as a matrix, or the parts of a struct or a cell, which are the blocks that follow it."""
    parts = _KEY.split(block)
    keys = dict(zip(parts[1::3], parts[2::3], strict=True))
    kind, body = keys["type"], "".join(parts[::3])
    if "struct" in kind:
        found: dict[str, Any] = {}
        for _ in range(int(keys["length"])):
            field, part = next(following)
            found |= _variables(f"{name}.{field}", part, following)
        return found
    if "string" in kind:
        return {name: np.array([line.strip() for line in body.split("\n")[: int(keys.get("elements", 0))]])[:, None]}
    if "range" in kind:
        base, limit, step = map(float, body.split()[-3:])
        return _range(name, base, limit, step)
    if kind.endswith(("scalar", "bool")) and "complex" not in kind:
        return {name: np.array([[body.strip().replace("NA", "nan")]], dtype=np.float64)}
    if "rows" in keys:
        shape = int(keys["rows"]), int(keys["columns"])
    elif keys.get("ndims") == "2":
        rows, columns, *rest = body.split(maxsplit=2)
        shape, body = (int(rows), int(columns)), "".join(rest)
    else:
        return {}
    check_bytes(8 * shape[0] * shape[1], f"As a full matrix, {name}")

    if kind == "cell":
        found = {}
        for k in range(shape[0] * shape[1]):
            found |= _variables(f"{name}{{{k + 1}}}", next(following)[1], following)
        if found and all(value.size == 1 for value in found.values()):
            return {name: np.array([value.item() for value in found.values()]).reshape(shape, order="F")}
        return found
    if any(word in kind for word in ("complex", "diagonal", "permutation")):
        return {}
    values = np.array(body.replace("NA", "nan").split(), np.float64)
    if "sparse" in kind:
        matrix, entries = np.zeros(shape), values.reshape(-1, 3)
        matrix[entries[:, 0].astype(int) - 1, entries[:, 1].astype(int) - 1] = entries[:, 2]
        return {name: matrix}
    return {name: values.reshape(shape, order="C" if "rows" in keys else "F")}


def _range(name: str, base: float, limit: float, step: float) -> dict[str, Any]:
    """Octave reaches a limit that only rounding puts too far. With a step of 0, the limit is the length."""
    if not math.isfinite(base + limit + step):
        return {}
    rounding = 3 * np.finfo(float).eps * max(abs(base), abs(limit))
    count = math.floor((limit - base) / step + rounding / abs(step)) + 1 if step else int(limit)
    check_bytes(8 * count, name)
    return {name: (base + step * np.arange(count))[:, None]}
