"""A lesson's `[experiment]`: the points, settings and view that it starts on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.data.dataset import Dataset, check_size
from svmviz.core.data.samples import SHAPES, generate
from svmviz.core.errors import InputError
from svmviz.core.study.experiment import LAYERS, Experiment
from svmviz.core.study.looking import first_look, looked_at_by_name, with_settings
from svmviz.core.svm.inputs import Names, as_points
from svmviz.core.svm.settings import SETTINGS, Settings
from svmviz.io.experiment import is_experiment
from svmviz.io.experiment.pins import line_from
from svmviz.io.lessons.keys import Keys, check_keys, in_range, one_of
from svmviz.io.opening import read_file, sample_experiment

_SOURCES: Keys = {"points": list, "sample": str, "shape": str, "file": str}
_EXPERIMENT: Keys = {
    **_SOURCES,
    "count": int,
    "noise": float,
    "seed": int,
    "settings": dict,
    "layers": list,
    "holdout": float,
    "step": int,
    "view": str,
    "line": dict,
}


def starting_experiment(start: Mapping[str, Any], folder: Path) -> Experiment:
    check_keys(start, _EXPERIMENT)
    if len(start.keys() & _SOURCES) != 1:
        raise InputError(f"Give exactly one of {', '.join(_SOURCES)}.")
    if "shape" not in start and start.keys() & {"count", "noise", "seed"}:
        raise InputError("count, noise and seed belong to a shape.")
    changes = start.get("settings", {})
    experiment = _points_of(start, Settings().but(**changes).svm if "svm" in changes else None, folder)
    experiment = with_settings(experiment, experiment.settings.but(**changes))
    if not is_experiment(start.get("file", "")):
        experiment = first_look(experiment)
    elif changes or "holdout" in start:
        experiment = experiment.live()
    layers = experiment.layers.union(one_of("layer", layer, LAYERS) for layer in start.get("layers", ()))
    holdout = in_range("holdout", start.get("holdout", experiment.holdout), 0, 0.9)
    experiment = looked_at_by_name(experiment.but(layers=layers, holdout=holdout), start.get("view"), None)
    if "step" in start:
        experiment = experiment.but(step=in_range("step", start["step"], 0, SETTINGS["max_steps"].high, int))
    return _with_line(experiment, start["line"]) if "line" in start else experiment


def _points_of(start: Mapping[str, Any], svm: str | None, folder: Path) -> Experiment:
    if "file" in start:
        if Path(start["file"]).anchor or ".." in Path(start["file"]).parts or "\0" in start["file"]:
            raise InputError("The file must be in the lesson's own folder, or in a folder inside that.")
        return read_file(folder / start["file"], svm=svm).experiment
    if "points" in start:
        settings = Settings().but(svm=svm or Settings.svm)
        return Experiment.of(_listed(start["points"], settings), settings)
    name = one_of("shape", start.get("sample", start.get("shape")), SHAPES)
    count = in_range("count", start.get("count", SHAPES[name].count), 2, 1e9, int)
    noise = in_range("noise", start.get("noise", SHAPES[name].noise), 0, 1000)
    data = generate(name, count, noise, SETTINGS["seed"].checked("seed", start.get("seed", 0)))
    return sample_experiment(name, data, svm)


def _listed(rows: list[Any], settings: Settings) -> Dataset:
    """Each row has a point's coordinates and then its label."""
    width = len(rows[0]) if rows and isinstance(rows[0], list) else 3
    check_size(len(rows), width - 1)
    for place, row in enumerate(rows, 1):
        whole = isinstance(row, list) and len(row) == width > 1 and isinstance(row[-1], int | float | str)
        if not whole or not all(isinstance(value, int | float) for value in row[:-1]):
            raise InputError(
                f"Point {place} must have as many numbers as the first, and then a label, as in [3, 3, 1]."
            )
    if any(isinstance(row[-1], str) for row in rows):  # One word makes all the labels text.
        X, y = as_points([row[:-1] for row in rows]), np.array([row[-1] for row in rows], str)
    else:
        table = as_points(rows) if rows else np.empty((0, width))
        X, y = table[:, :-1].copy(), table[:, -1].copy()
    return Dataset(X, y, settings.task, *Names().completed(width - 1, settings.task))


def _with_line(experiment: Experiment, fields: dict[str, Any]) -> Experiment:
    check_keys(fields, {"handles": list, "width": float, "revealed": bool}, "handles", "width")
    try:
        experiment = experiment.but(line=line_from(fields))
    except (TypeError, ValueError, OverflowError):
        raise InputError("A line needs two different handles, such as [[0, 1], [4, 2]], and a width above 0.") from None
    if not experiment.line_in_sight:
        raise InputError("A line needs two classes, two features, C-SVC and the linear kernel, and no step or view.")
    return experiment
