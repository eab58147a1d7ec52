"""The lessons, one TOML file each in resources/lessons, in the order of their names.

A file has a `title`, a `text` and the `tasks` to try, in the notation of `scene.prose`. Its `[experiment]` names a
`sample`, or a `shape` with a `count`, `noise` and `seed`, or lists `points` as [x₁, x₂, y]. It may add `settings`,
`layers`, a `holdout` and a `step`. Each `[views.NAME]` opens that panel, with these options.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from svmviz.core.data.dataset import Dataset
from svmviz.core.data.samples import generate
from svmviz.core.study.experiment import DEFAULT_LAYERS, Experiment
from svmviz.core.svm.settings import Settings
from svmviz.io import load
from svmviz.io.bundled import bundled, sample_path


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    text: str
    tasks: list[str]
    start: Mapping[str, Any]
    """The file's `[experiment]`."""
    views: dict[str, dict[str, Any]] = field(default_factory=dict)
    live_numbers: bool = False
    """Whether the dual's identities are shown, in the numbers of the current frame."""

    def experiment(self) -> Experiment:
        start = self.start
        return Experiment.of(_data(start), Settings().but(**start["settings"]), self.title).but(
            layers=DEFAULT_LAYERS.union(start.get("layers", ())),
            holdout=start.get("holdout", 0.0),
            step=start.get("step"),
        )


def _data(start: Mapping[str, Any]) -> Dataset:
    if "sample" in start:
        return load(sample_path(start["sample"]))
    if "shape" in start:
        return generate(start["shape"], start["count"], start["noise"], start["seed"])
    rows = np.array(start["points"], float)
    return Dataset(rows[:, :2], rows[:, 2], "classification")


@cache
def lessons() -> list[Lesson]:
    files = sorted((bundled("resources") / "lessons").glob("*.toml"))
    tables = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    return [Lesson(start=table.pop("experiment"), **table) for table in tables]
