"""Values that occur in several places of a saved experiment."""

import math
from base64 import b64decode, b64encode
from dataclasses import asdict
from itertools import chain
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.svm.settings import Settings

_LARGEST_WRITTEN_OUT = 100_000  # Numbers. Nobody reads more, and their decimals would hold up the window for seconds.


def is_packed(rows: Floats) -> bool:
    return rows.size > _LARGEST_WRITTEN_OUT


def table_field(rows: Floats) -> list[list[float]] | str:
    """Its rows or, if it is large, its bytes in Base64."""
    return b64encode(rows.astype("<f8").tobytes()).decode() if is_packed(rows) else rows.tolist()


def table_from(value: Any, width: int, field: str) -> Floats:
    if isinstance(value, str):
        packed = np.frombuffer(b64decode(value, validate=True), "<f8")
        require(len(packed) % width == 0, field)
        return numbers(packed, packed.shape, field).reshape(-1, width)
    require(set(map(type, value)) <= {list} and set(map(len, value)) <= {width}, field)
    return numbers(list(chain.from_iterable(value)), (len(value) * width,), field).reshape(-1, width)


def numbers(values: Any, shape: tuple[int, ...], field: str) -> Floats:
    found = np.array(values if 0 not in shape else np.reshape(values, shape), dtype=float)
    require(found.shape == shape and bool((np.abs(found) < 1e100).all()), field)
    return found


def require(condition: bool, field: str) -> None:
    if not condition:
        raise ValueError(f"the value of {field} is impossible")


def settings_fields(settings: Settings) -> dict[str, Any]:
    """JSON has no infinity."""
    if callable(settings.kernel):
        raise InputError("A file cannot hold a kernel that is a Python function. Write it as a formula.")
    return {name: "inf" if value == math.inf else value for name, value in asdict(settings).items()}


def settings_from(fields: Any) -> Settings:
    return Settings().but(**{name: math.inf if value == "inf" else value for name, value in dict(fields).items()})
