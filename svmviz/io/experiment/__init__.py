"""The .svmviz file: an experiment as versioned, readable JSON. docs/experiments.md describes it."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.data.dataset import MAX_CLASSES, MAX_FEATURES, check_size
from svmviz.core.errors import FileError, InputError
from svmviz.core.process_wide import collector_paused
from svmviz.core.study.experiment import LAYERS, Experiment
from svmviz.core.study.pins import MAX_PINS
from svmviz.core.study.points import Points
from svmviz.core.study.projection import Projection, View
from svmviz.io.atomic import write_atomically
from svmviz.io.experiment.design import design_from
from svmviz.io.experiment.fields import is_packed, require, settings_fields, settings_from, table_field, table_from
from svmviz.io.experiment.pins import line_fields, line_from, pin_fields, pin_from
from svmviz.io.experiment.projection import projection_fields, projection_from
from svmviz.io.text import MAX_SAVED_BYTES, check_bytes, read_bytes

SUFFIX = ".svmviz"
VERSION = 2


def is_experiment(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_experiment(experiment: Experiment, path: str | Path) -> None:
    fields = {
        "format": "svmviz",
        "version": VERSION,
        "name": experiment.name,
        "names": experiment.names,
        "label_name": experiment.label_name,
        "classes": experiment.classes,
        "settings": settings_fields(experiment.settings),
        "holdout": experiment.holdout,
        "projection": projection_fields(experiment.projection),
        "view": experiment.view,
        "layers": [layer for layer in LAYERS if layer in experiment.layers],
        "step": experiment.step,
        "pair": experiment.pair,
        "picks": experiment.picks,
        "taken": [] if experiment.taken is None else experiment.taken.tolist(),
        "line": experiment.line and line_fields(experiment.line),
        "pins": list(map(pin_fields, experiment.pins)),
        "figure": vars(experiment.design),
    }
    lines = [f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields.items()]
    lines += [f'  "points": {_points_text(experiment.points)}', f'  "test": {_points_text(experiment.test)}']
    content = ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace")
    check_bytes(len(content), "The experiment", MAX_SAVED_BYTES)
    write_atomically(path, content)


def _points_text(points: Points | None) -> str:
    """One point a line."""
    if points is None:
        return "null"
    if is_packed(rows := np.column_stack([points.coordinates, points.codes])):
        return f'"{table_field(rows)}"'
    line = "\n    [" + "%r, " * points.coordinates.shape[1] + "%d]"
    return "[" + ",".join([line] * len(rows)) % tuple(rows.ravel().tolist()) + "\n  ]"


@collector_paused
def load_experiment(path: str | Path) -> Experiment:
    name, content = Path(path).name, read_bytes(path, MAX_SAVED_BYTES)
    try:
        return _experiment(json.loads(content))
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno} ({error.msg})"
    except InputError as error:
        raise FileError(f"Cannot open {name}. {error}") from error
    except KeyError as error:
        cause = f"it has no {error}"
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = str(error)
    raise FileError(f"{name} is damaged: {cause}. Open another copy of it.")


def _experiment(fields: Any) -> Experiment:
    if not isinstance(fields, dict) or fields.get("format") != "svmviz":
        raise InputError("It is not an svmviz experiment.")
    if fields["version"] == 1:
        return _from_version_1(fields)
    if fields["version"] != VERSION:
        raise InputError(f"It has format version {fields['version']}, and this reads up to {VERSION}. Upgrade svmviz.")
    classes = tuple(label if isinstance(label, str) else float(label) for label in fields["classes"])
    require(2 <= len(set(classes)) == len(classes) <= MAX_CLASSES and len(set(map(type, classes))) == 1, "classes")
    view = None if fields["view"] is None else _view(fields["view"])
    require(0 <= fields["holdout"] < 1, "holdout")
    picks = tuple((position, i, j) for position, i, j in fields["picks"])
    counts = [0 if fields["step"] is None else fields["step"], fields["pair"], *chain(*picks)]
    require(all(isinstance(count, int) and count >= 0 for count in counts), "step, pair or picks")
    names = tuple(map(str, fields["names"]))
    require(isinstance(fields["names"], list) and 1 <= len(names) <= MAX_FEATURES + 1, "names")
    taken = np.array(fields["taken"]).reshape(len(fields["taken"]), 4)
    require(not len(taken) or taken.dtype.kind == "i", "taken")
    require(len(fields["pins"]) <= MAX_PINS, "pins")
    return Experiment(
        name=str(fields["name"]),
        points=_points(fields["points"], len(names), len(classes), "points"),
        classes=classes,
        names=names,
        label_name=str(fields["label_name"]),
        settings=settings_from(fields["settings"]),
        test=None if fields["test"] is None else _points(fields["test"], len(names), len(classes), "test"),
        holdout=float(fields["holdout"]),
        projection=projection_from(fields["projection"], len(names)),
        view=view,
        layers=frozenset(fields["layers"]) & frozenset(LAYERS),
        step=fields["step"],
        pair=fields["pair"],
        picks=picks,
        taken=taken.astype(np.int64) if len(taken) else None,
        line=None if fields["line"] is None else line_from(fields["line"]),
        pins=tuple(pin_from(pin, len(names)) for pin in fields["pins"]),
        design=design_from(fields.get("figure", {})),
    )


def _from_version_1(fields: dict[str, Any]) -> Experiment:
    """It held a plane, always with equal axes, and no pairs, line or pins."""
    require(len(fields["axis_names"]) == 2, "axis_names")
    added = {"version": 2, "names": fields["axis_names"], "projection": projection_fields(Projection()), "taken": []}
    return _experiment(fields | added | {"line": None, "pins": []})


def _points(rows: Any, width: int, classes: int, field: str) -> Points:
    table = table_from(rows, width + 1, field)
    check_size(len(table), 0)
    require(bool(np.isin(table[:, -1], range(classes)).all()), field)
    return Points(table[:, :-1].copy(), table[:, -1].astype(np.int64))


def _view(ends: Any) -> View:
    require(len(ends) == 4, "view")
    left, right, bottom, top = map(float, ends)
    require(0 < right - left < 1e100 and 0 < top - bottom < 1e100, "view")
    return left, right, bottom, top
