"""Predictions as they are printed and saved: one for each row of the file that they are for."""

from collections.abc import Iterable
from typing import Any

from svmviz.core.arrays import Mask
from svmviz.core.data.dataset import Label, label_text

_NO_PREDICTION = "?"


def in_place(results: list[Any], complete: Mask) -> list[Any]:
    """One entry for each row of the file, which is None where a feature is missing."""
    found = iter(results)
    return [next(found) if is_complete else None for is_complete in complete]


def prediction_lines(predictions: Iterable[Label | None]) -> str:
    lines = (_NO_PREDICTION if each is None else " ".join(label_text(each).splitlines()) for each in predictions)
    return "".join(f"{line}\n" for line in lines)
