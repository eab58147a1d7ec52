"""Lesson files, ours and a lecturer's alike. docs/lessons.md describes them."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from svmviz.core.errors import InputError
from svmviz.core.lazy import lazy
from svmviz.core.study.comparison import parse_values
from svmviz.core.study.conditions import QUANTITIES, Condition, Seen, conditions_on
from svmviz.core.study.experiment import Experiment
from svmviz.core.svm.settings import RULES
from svmviz.io.bundled import bundled
from svmviz.io.lessons.keys import Keys, check_keys, in_range, one_of
from svmviz.io.lessons.start import starting_experiment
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

_LESSON: Keys = {"title": str, "experiment": dict, "task": list}
_TASK: Keys = {
    "text": str,
    "result": str,
    "why": str,
    "done": dict,
    "pane": str,
    "options": dict,
    "live_numbers": bool,
}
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
            return starting_experiment(self.start, self.path.parent).but(name=self.title)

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
        if task.point >= count and task.is_about("moved"):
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
    check_keys(table, _LESSON, *_LESSON)
    if not 1 <= len(table["task"]) <= _MOST_TASKS:
        raise InputError(f"A lesson has from 1 to {_MOST_TASKS} tasks.")
    tasks, task = [], LessonTask("", options=PANES["answer"])
    for place, fields in enumerate(table["task"], 1):
        with _within(f"task {place}"):
            task = _task(fields, before=task)
        tasks.append(task)
    return Lesson(" ".join(table["title"].split()), tuple(tasks), table["experiment"], path)


def _task(fields: Any, before: LessonTask) -> LessonTask:
    """It keeps the pane of the task `before`, unless it names one."""
    check_keys(fields, _TASK, "text")
    wanted = dict(fields.get("done", {}))
    point = in_range("point", wanted.pop("point"), 1, 1e9, int) if "point" in wanted else None
    done = tuple(condition for name, value in wanted.items() for condition in conditions_on(name, value))
    if (point is not None) != any(QUANTITIES[condition.quantity].of_point for condition in done):
        raise InputError("alpha, slack and moved go together with a point, as in { point = 4, alpha = 0 }.")
    pane, options = before.pane, before.options
    if "pane" in fields or "options" in fields:
        pane = one_of("pane", fields.get("pane", pane), PANES)
        options = _options(pane, fields.get("options", {}))
    return LessonTask(**fields | {"done": done, "point": (point or 1) - 1, "pane": pane, "options": options})


def _options(pane: str, given: dict[str, Any]) -> dict[str, Any]:
    if given and not PANES[pane]:
        raise InputError(f"The pane {pane} has no options.")
    check_keys(given, {name: type(default) for name, default in PANES[pane].items()})
    options = PANES[pane] | given
    if pane == "race":
        options["rules"] = [one_of("rule", rule, RULES) for rule in options["rules"]]
    elif pane == "compare":
        parse_values(options["vary"], options["values"])
    elif pane == "space":
        in_range("lift", options["lift"], 0, 100, int)
    return options


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"There is a fault in {place}. {error}") from error
