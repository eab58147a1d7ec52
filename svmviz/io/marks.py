"""A class's marks: a row for each submission."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

from svmviz.core.errors import InputError
from svmviz.core.grading.report import Report
from svmviz.io.formats.delimited import kept_as_text

_COLUMNS = ("file", "verdict", "ok", "share_of_optimum", "first_wrong_step", "faulty", "diagnosis")


def mark(file: str, outcome: Report | InputError) -> dict[str, Any]:
    if isinstance(outcome, InputError):
        return dict.fromkeys(_COLUMNS) | {"file": file, "verdict": "unreadable", "ok": False, "diagnosis": str(outcome)}
    return {"file": file} | {name: getattr(outcome, name) for name in _COLUMNS[1:]}


def marks_csv(files: Sequence[str], outcomes: Sequence[Report | InputError]) -> bytes:
    text = io.StringIO()
    rows = ([_cell(value) for value in mark(*each).values()] for each in zip(files, outcomes, strict=True))
    csv.writer(text).writerows([_COLUMNS, *rows])
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6) if math.isfinite(value) else ""
    if isinstance(value, str):
        return kept_as_text(value)
    return str(value).lower() if isinstance(value, bool) else value
