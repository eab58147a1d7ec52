"""Lesson files, ours and a lecturer's alike. docs/lessons.md describes them."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.core.data.dataset import Dataset, check_size, indexed_names
from svmviz.core.data.samples import SHAPES, generate
from svmviz.core.errors import InputError
from svmviz.core.lazy import lazy
from svmviz.core.study.conditions import QUANTITIES, Condition, Seen, conditions_on
from svmviz.core.study.experiment import LAYERS, Experiment
from svmviz.core.study.looking import first_look, looked_at_by_name, with_settings
from svmviz.core.study.studies import parse_values
from svmviz.core.svm.inputs import as_points
from svmviz.core.svm.settings import RULES, SETTINGS, Settings
from svmviz.core.svm.spec import Spec
from svmviz.io.bundled import bundled
from svmviz.io.experiment import is_experiment
from svmviz.io.opening import read_file, sample_experiment
from svmviz.io.pins import line_from
from svmviz.io.text import read_bytes

SUFFIX = ".toml"
PANES: dict[str, dict[str, Any]] = {
    **{name: {} for name in ("step", "charts", "lagrange", "kernel", "evaluation", "search", "check", "points")},
    "answer": {"table": False, "working": False, "programme": False},
    "race": {"rules": ["simplified", "platt", "second-order"]},
    "compare": {"vary": "C", "values": "0.1, 1, 10, 1000", "curve": False},
    "space": {"lift": 100},
}
"""What a task can bring into sight, with the defaults of its options."""

_Keys = Mapping[str, type]
_LESSON: _Keys = {"title": str, "experiment": dict, "task": list}
_SOURCES: _Keys = {"points": list, "sample": str, "shape": str, "file": str}
_EXPERIMENT: _Keys = {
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
_TASK: _Keys = {
    "text": str,
    "result": str,
    "why": str,
    "done": dict,
    "pane": str,
    "options": dict,
    "live_numbers": bool,
}
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_LONGEST = {"title": 80, "text": 400, "result": 400, "why": 10_000}
_MOST_TASKS, _MOST_BYTES = 30, 2_000_000


@dataclass(frozen=True, eq=False)
class LessonTask:
    text: str
    result: str = ""
    """It is shown once the task is done."""
    why: str = ""
    done: tuple[Condition, ...] = ()
    """Without any, it is only to be read."""
    point: int = 0
    """The one that conditions on a single point are about, from 0."""
    pane: str = "answer"
    options: Mapping[str, Any] | None = None
    live_numbers: bool = False
    """Whether the dual's identities are shown too, in the numbers of the current frame."""

    def is_done(self, seen: Seen) -> bool:
        seen = replace(seen, point=self.point)
        return bool(self.done) and all(condition.holds(seen) for condition in self.done)

    def is_about(self, quantity: str) -> bool:
        """Whether a condition looks at a quantity whose name starts like this."""
        return any(condition.quantity.startswith(quantity) for condition in self.done)


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    tasks: tuple[LessonTask, ...]
    start: Mapping[str, Any]
    """The file's `[experiment]`."""
    path: Path

    @lazy
    def experiment(self) -> Experiment:
        with _within("[experiment]"):
            return _experiment(self.start, self.path.parent).but(name=self.title)

    @property
    def inputs(self) -> set[Path]:
        return {self.path, *([self.path.parent / self.start["file"]] if "file" in self.start else [])}


def is_lesson(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


@cache
def lessons() -> list[Lesson]:
    """Our own, in the order of their files' names. Each makes its experiment when it is first opened."""
    files = sorted((bundled("resources") / "lessons").glob(f"*{SUFFIX}"))
    return [_lesson(file.read_bytes(), file) for file in files]


def load_lesson(path: str | Path) -> Lesson:
    """With everything checked, so that it cannot fail halfway through a lecture."""
    content = read_bytes(path)
    if len(content) > _MOST_BYTES:
        raise InputError(f"A lesson may take {_MOST_BYTES // 10**6} MB. Keep its points in a file of their own.")
    lesson = _lesson(content, Path(path).absolute())
    count = len(lesson.experiment.points)
    for place, task in enumerate(lesson.tasks, 1):
        if task.point >= count and any(condition.quantity == "moved" for condition in task.done):
            raise InputError(f"Task {place} asks how far point {task.point + 1} has moved, and there is no such point.")
    return lesson


def _lesson(content: bytes, path: Path) -> Lesson:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("A lesson is text in UTF-8, and this is not. Save it again with that encoding.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"A lesson is written in TOML, and this is not valid TOML: {error}.") from error
    if not table.keys() & {"experiment", "task"}:
        raise InputError("It is not an svmviz lesson, which has a title, an [experiment] and a [[task]] or more.")
    _check(table, _LESSON, *_LESSON)
    if not 1 <= len(table["task"]) <= _MOST_TASKS:
        raise InputError(f"A lesson has from 1 to {_MOST_TASKS} tasks.")
    tasks = [LessonTask("", options=PANES["answer"])]
    for place, fields in enumerate(table["task"], 1):
        with _within(f"task {place}"):
            tasks.append(_task(fields, tasks[-1]))
    return Lesson(" ".join(table["title"].split()), tuple(tasks[1:]), table["experiment"], path)


def _task(fields: Any, before: LessonTask) -> LessonTask:
    """It keeps the pane of the task `before`, unless it names one."""
    _check(fields, _TASK, "text")
    wanted = dict(fields.get("done", {}))
    point = Spec("", "", kind=int, low=1, high=1e9).checked("point", wanted.pop("point")) if "point" in wanted else None
    done = tuple(condition for name, value in wanted.items() for condition in conditions_on(name, value))
    if (point is not None) != any(QUANTITIES[condition.quantity].of_point for condition in done):
        raise InputError("alpha, slack and moved go together with a point, as in { point = 4, alpha = 0 }.")
    pane, options = before.pane, before.options
    if "pane" in fields or "options" in fields:
        pane = _one_of("pane", fields.get("pane", pane), PANES)
        options = _options(pane, fields.get("options", {}))
    return LessonTask(**fields | {"done": done, "point": (point or 1) - 1, "pane": pane, "options": options})


def _options(pane: str, given: dict[str, Any]) -> dict[str, Any]:
    if given and not PANES[pane]:
        raise InputError(f"The pane {pane} has no options.")
    _check(given, {name: type(default) for name, default in PANES[pane].items()})
    options = PANES[pane] | given
    if pane == "race":
        options["rules"] = [_one_of("rule", rule, RULES) for rule in options["rules"]]
    elif pane == "compare":
        parse_values(options["vary"], options["values"])
    elif pane == "space":
        Spec("", "", kind=int, low=0, high=100).checked("lift", options["lift"])
    return options


def _experiment(start: Mapping[str, Any], folder: Path) -> Experiment:
    _check(start, _EXPERIMENT)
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
    layers = experiment.layers.union(_one_of("layer", layer, LAYERS) for layer in start.get("layers", ()))
    holdout = Spec("", "", low=0, high=0.9).checked("holdout", start.get("holdout", experiment.holdout))
    experiment = looked_at_by_name(experiment.but(layers=layers, holdout=holdout), start.get("view"), None)
    if "step" in start:
        experiment = experiment.but(step=replace(SETTINGS["max_steps"], low=0).checked("step", start["step"]))
    return _with_line(experiment, start["line"]) if "line" in start else experiment


def _points_of(start: Mapping[str, Any], svm: str | None, folder: Path) -> Experiment:
    if "file" in start:
        if Path(start["file"]).anchor or ".." in Path(start["file"]).parts or "\0" in start["file"]:
            raise InputError("The file must be in the lesson's own folder, or in a folder inside that.")
        return read_file(folder / start["file"], svm=svm).experiment
    if "points" in start:
        settings = Settings().but(svm=svm or Settings.svm)
        return Experiment.of(_listed(start["points"], settings), settings)
    name = _one_of("shape", start.get("sample", start.get("shape")), SHAPES)
    count = Spec("", "", kind=int, low=2, high=1e9).checked("count", start.get("count", SHAPES[name].count))
    noise = Spec("", "", low=0, high=1000).checked("noise", start.get("noise", SHAPES[name].noise))
    data = generate(name, count, noise, SETTINGS["seed"].checked("seed", start.get("seed", 0)))
    return sample_experiment(name, data, svm)


def _listed(rows: list[Any], settings: Settings) -> Dataset:
    """Each row has a point's coordinates and then its label."""
    rows = rows or np.empty((0, 3)).tolist()
    width = len(rows[0]) if rows and isinstance(rows[0], list) else 3
    check_size(len(rows), width - 1)
    for place, row in enumerate(rows, 1):
        whole = isinstance(row, list) and len(row) == width > 1 and isinstance(row[-1], int | float | str)
        if not whole or not all(isinstance(value, int | float) for value in row[:-1]):
            raise InputError(
                f"Point {place} must have as many numbers as the first, and then a label, as in [3, 3, 1]."
            )
    X = as_points([row[:-1] for row in rows]) if rows else np.empty((0, 2))
    labels = [row[-1] for row in rows]
    y = (
        np.array(labels, str)
        if any(isinstance(label, str) for label in labels)
        else as_points([[0], *zip(labels)])[1:, 0]
    )
    return Dataset(X, y, settings.task, indexed_names(1, width - 1), "y" if settings.task == "regression" else "class")


def _with_line(experiment: Experiment, fields: dict[str, Any]) -> Experiment:
    _check(fields, {"handles": list, "width": float, "revealed": bool}, "handles", "width")
    try:
        experiment = experiment.but(line=line_from(fields))
    except (TypeError, ValueError, OverflowError):
        raise InputError("A line needs two different handles, such as [[0, 1], [4, 2]], and a width above 0.") from None
    if not experiment.line_in_sight:
        raise InputError("A line needs two classes, two features, C-SVC and the linear kernel, and no step or view.")
    return experiment


def _check(table: Any, keys: _Keys, *needed: str) -> None:
    """A misspelt key is refused, since ignoring it would quietly change the lesson."""
    if not isinstance(table, dict):
        raise InputError("It must be a table, under a heading such as [[task]].")
    for key, value in table.items():
        if key not in keys:
            raise InputError(f"There is no key called “{key}”. Choose from {', '.join(keys)}.")
        if type(value) is not keys[key] and (type(value), keys[key]) != (int, float):
            raise InputError(f"{key} must be {_KINDS[keys[key]]}.")
        if key in _LONGEST and len(value) > _LONGEST[key]:
            raise InputError(f"The {key} has {len(value):,} characters, and the limit is {_LONGEST[key]:,}.")
    for key in needed:
        if key not in table or (isinstance(table[key], str) and not table[key].strip()):
            raise InputError(f"The key “{key}” is missing or empty.")


def _one_of(noun: str, name: Any, choices: Mapping[str, Any]) -> str:
    return str(Spec("", "", choices=choices).checked(noun, name))


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"There is a fault in {place}. {error}") from error
