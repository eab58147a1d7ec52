"""Values that occur in several places of a saved experiment."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from svmviz.core.arrays import Floats
from svmviz.core.errors import InputError
from svmviz.core.svm.settings import Settings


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
