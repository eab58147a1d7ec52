"""The .svmviz file: an experiment as versioned, readable JSON. docs/experiments.md describes it."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.data.dataset import MAX_CLASSES, check_size
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import LAYERS, Experiment, Points
from svmviz.core.svm.settings import Settings
from svmviz.io.atomic import write_atomically
from svmviz.io.text import in_bulk, read_bytes

SUFFIX = ".svmviz"
VERSION = 1


def is_experiment(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_experiment(experiment: Experiment, path: str | Path) -> None:
    settings = {name: "inf" if value == math.inf else value for name, value in asdict(experiment.settings).items()}
    fields = {
        "format": "svmviz",
        "version": VERSION,
        "name": experiment.name,
        "axis_names": experiment.axis_names,
        "label_name": experiment.label_name,
        "classes": experiment.classes,
        "settings": settings,
        "holdout": experiment.holdout,
        "view": experiment.view,
        "layers": [layer for layer in LAYERS if layer in experiment.layers],
        "step": experiment.step,
        "pair": experiment.pair,
        "picks": experiment.picks,
    }
    lines = [f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields.items()]
    lines += [f'  "points": {_rows(experiment.points)}', f'  "test": {_rows(experiment.test)}']
    write_atomically(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace"))


def _rows(points: Points | None) -> str:
    """One point a line."""
    if points is None:
        return "null"
    rows = zip(*points.xy.T.tolist(), points.codes.tolist(), strict=True)
    return "[" + ",".join(f"\n    [{x!r}, {y!r}, {code}]" for x, y, code in rows) + "\n  ]"


@in_bulk()
def load_experiment(path: str | Path) -> Experiment:
    name, content = Path(path).name, read_bytes(path)
    try:
        return experiment_from(json.loads(content))
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno} ({error.msg})"
    except InputError as error:
        raise InputError(f"Cannot open {name}. {error}") from error
    except KeyError as error:
        cause = f"it has no {error}"
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"{name} is damaged: {cause}. Open another copy of it.")


def experiment_from(fields: Any) -> Experiment:
    if not isinstance(fields, dict) or fields.get("format") != "svmviz":
        raise InputError("It is not an svmviz experiment.")
    if fields["version"] != VERSION:
        raise InputError(f"It has format version {fields['version']}, and this svmviz reads {VERSION}. Upgrade svmviz.")
    classes = tuple(label if isinstance(label, str) else float(label) for label in fields["classes"])
    _require(2 <= len(set(classes)) == len(classes) <= MAX_CLASSES and len(set(map(type, classes))) == 1, "classes")
    view = None if fields["view"] is None else tuple(map(float, fields["view"]))
    _require(
        view is None or (len(view) == 4 and 0 < view[1] - view[0] < 1e100 and 0 < view[3] - view[2] < 1e100), "view"
    )
    _require(0 <= fields["holdout"] < 1, "holdout")
    picks = tuple((position, i, j) for position, i, j in fields["picks"])
    counts = [fields["step"] or 0, fields["pair"], *(number for pick in picks for number in pick)]
    _require(all(isinstance(count, int) and count >= 0 for count in counts), "step, pair or picks")
    x_name, y_name = map(str, fields["axis_names"])
    settings = {name: math.inf if value == "inf" else value for name, value in dict(fields["settings"]).items()}
    return Experiment(
        name=str(fields["name"]),
        points=_points(fields["points"], len(classes), "points"),
        classes=classes,
        axis_names=(x_name, y_name),
        label_name=str(fields["label_name"]),
        settings=Settings().but(**settings),
        test=None if fields["test"] is None else _points(fields["test"], len(classes), "test"),
        holdout=float(fields["holdout"]),
        view=view,  # type: ignore[arg-type]
        layers=frozenset(fields["layers"]) & frozenset(LAYERS),
        step=fields["step"],
        pair=fields["pair"],
        picks=picks,
    )


def _points(rows: Any, classes: int, field: str) -> Points:
    check_size(len(rows), 2)
    _require(all(len(row) == 3 for row in rows), field)
    table = np.array(rows, dtype=float).reshape(-1, 3)
    _require(bool((np.abs(table) < 1e100).all() and np.isin(table[:, 2], range(classes)).all()), field)
    return Points(table[:, :2].copy(), table[:, 2].astype(np.int64))


def _require(condition: bool, field: str) -> None:
    if not condition:
        raise ValueError(f"the value of {field} is impossible")
