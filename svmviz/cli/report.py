"""Printing results: lines for people, or one JSON object for programs."""

import json
import math
import sys
from collections.abc import Iterable
from typing import Any

from svmviz.core.models.evaluation import Score


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(_finite(fields), allow_nan=False))


def _finite(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {name: _finite(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def score_fields(score: Score, prefix: str = "") -> dict[str, Any]:
    fields: dict[str, Any] = {"mse": score.mse, "r2": score.r2} if score.regression else {"accuracy": score.accuracy}
    if not score.regression:
        fields |= {"labels": score.labels.tolist(), "confusion": score.confusion.tolist()}
    if roc := score.roc:
        fields["auc"] = roc[1]
    return {prefix + name: value for name, value in fields.items()}
