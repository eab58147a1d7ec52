"""Everything that decides the picture, as one frozen value. It is what undo restores and what a saved file holds."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels, Mask
from svmviz.core.data.dataset import MAX_CLASSES, Dataset, Label, check_size, label_text
from svmviz.core.data.folds import held_out
from svmviz.core.errors import InputError
from svmviz.core.lazy import lazy
from svmviz.core.svm.settings import Settings

View = tuple[float, float, float, float]
"""Left, right, bottom and top, in the units of the data."""

LAYERS = {
    "field": "Shaded field",
    "margins": "Margins",
    "support": "Support vectors",
    "errors": "Misclassified points",
    "violators": "KKT violators",
    "slack": "Slack segments",
    "ghost": "Previous boundary",
    "numbers": "Point numbers",
    "w": "w and the margin's width",
    "legend": "Legend",
}
DEFAULT_LAYERS = frozenset({"field", "margins", "support", "errors", "legend"})


@dataclass(frozen=True, eq=False)
class Points:
    """Points in the plane, each with the number of its class. Regression reads the plane as (x, y)."""

    xy: Floats = field(default_factory=lambda: np.empty((0, 2)))
    codes: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.codes)

    def rows(self, which: Ints | Mask) -> Points:
        return Points(self.xy[which], self.codes[which])

    def plus(self, xy: Floats, codes: Ints | int) -> Points:
        check_size(len(self) + len(xy), 2)
        return Points(np.vstack([self.xy, xy]), np.append(self.codes, np.broadcast_to(codes, len(xy))))

    def without(self, which: Ints) -> Points:
        return Points(np.delete(self.xy, which, axis=0), np.delete(self.codes, which))

    def moved(self, which: Ints, to: Floats) -> Points:
        xy = self.xy.copy()
        xy[which] = to
        return Points(xy, self.codes)

    def relabelled(self, which: Ints, code: int) -> Points:
        codes = self.codes.copy()
        codes[which] = code
        return Points(self.xy, codes)


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str = "Untitled"
    points: Points = field(default_factory=Points)
    classes: tuple[Label, ...] = (-1.0, 1.0)
    """The label of each class number. A class keeps its number, and so its colour, even while it has no points."""
    axis_names: tuple[str, str] = ("x₁", "x₂")
    label_name: str = "class"
    settings: Settings = field(default_factory=Settings)
    test: Points | None = None
    holdout: float = 0.0
    """The share of the points that is set aside for testing, where there is no separate test set."""
    view: View | None = None
    layers: frozenset[str] = DEFAULT_LAYERS
    step: int | None = None
    """The position in the recorded run, or None for the live optimum."""
    pair: int = 0
    """Which pair of classes the recorded run separates."""
    picks: tuple[tuple[int, int, int], ...] = ()

    @staticmethod
    def of(data: Dataset, settings: Settings, name: str = "Untitled") -> Experiment:
        """From data that lies in a plane: two features, or one and a regression target."""
        regression = settings.task == "regression"
        if data.X.shape[1] > 2 - regression:
            raise InputError(f"A picture shows {'one feature' if regression else 'two features'} at most.")
        sets = [data] if data.test is None or not len(data.test) else [data, data.test]
        if regression:
            if any(each.y is None or each.y.dtype.kind != "f" for each in sets):
                raise InputError("Regression needs a number as each point's target. Choose another label or type.")
            planes = [Points(np.column_stack([each.X, each.y]), np.ones(len(each), np.int64)) for each in sets]  # type: ignore[list-item]
            classes, names = Experiment.classes, (data.feature_names[0], data.label_name)
        else:
            classes = _classes([each.y for each in sets if each.y is not None])
            planes = _planes(sets, classes)
            names = (data.feature_names[0], data.feature_names[1] if data.X.shape[1] == 2 else "")
        test = planes[1] if len(planes) == 2 else None
        return Experiment(name, planes[0], classes, names, "class" if regression else data.label_name, settings, test)

    def but(self, **changes: object) -> Experiment:
        return replace(self, **changes)  # type: ignore[arg-type]

    def dataset(self, points: Points | None = None) -> Dataset:
        """The points, or others in the same plane, as the chosen type of SVM reads them."""
        points, task = self.points if points is None else points, self.settings.task
        if task == "regression":
            return Dataset(points.xy[:, :1], points.xy[:, 1], task, self.axis_names[:1], self.axis_names[1])
        labelled = task == "classification" or points is self.test
        labels = np.array(self.classes)[points.codes] if labelled else None
        return Dataset(points.xy, labels, task, self.axis_names, self.label_name)

    @lazy
    def held_out(self) -> Mask:
        if self.test is not None or not self.holdout:
            return np.zeros(len(self.points), bool)
        stratified = self.settings.task == "classification"
        return held_out(self.points.codes * stratified, self.holdout, self.settings.seed)

    @lazy
    def test_points(self) -> Points:
        return self.points.rows(self.held_out) if self.test is None else self.test

    @property
    def training_settings(self) -> Settings:
        """Without the weights of classes that have no points just now, which training would refuse."""
        if not isinstance(weights := self.settings.class_weight, tuple):
            return self.settings
        empty = set(self.classes) - {self.classes[code] for code in np.unique(self.points.codes)}
        return self.settings.but(class_weight={label: weight for label, weight in weights if label not in empty})

    @property
    def default_sigma(self) -> float:
        return math.sqrt(0.5 / self.settings.default_gamma(self.dataset().X))

    @property
    def equal_axes(self) -> bool:
        """Equal scales make margins look perpendicular, which means nothing once the axes are scaled apart."""
        return not self.settings.scale and self.settings.task != "regression"

    def fitted_view(self) -> View:
        """All the points with some room around them. Regression gets more, to show predictions beyond the data."""
        xy = self.points.xy if self.test is None else np.vstack([self.points.xy, self.test.xy])
        if not len(xy):
            return (-3.0, 3.0, -2.0, 2.0)
        low, high = np.array([[column.min(), column.max()] for column in xy.T]).T
        size = np.where(high > low, high - low, (high - low).max() or 2.0)
        room = size * (0.2 if self.settings.task == "regression" or len(xy) < 12 else 0.08) + (size - (high - low)) / 2
        return (float(low[0] - room[0]), float(high[0] + room[0]), float(low[1] - room[1]), float(high[1] + room[1]))

    def class_name(self, code: int) -> str:
        label = self.classes[code]
        signed = set(self.classes) == {-1.0, 1.0}
        return ("+1" if label == 1 else "−1") if signed else label_text(label)

    def with_test(self, data: Dataset) -> Experiment:
        """With `data`, which has the same features, as the test set."""
        training = self.dataset()
        if data.y is None and self.settings.task != "unlabelled":
            raise InputError("The test points have no labels, so there is nothing to score. Add a label column.")
        both = Experiment.of(replace(training, test=data), self.settings)
        assert both.test is not None
        if self.settings.task == "regression":
            return self.but(test=both.test)
        if isinstance(both.classes[0], str) != isinstance(self.classes[0], str):
            return self.but(points=both.points, classes=both.classes, test=both.test)
        used = [both.classes[code] for code in np.unique(both.test.codes)]
        classes = (*self.classes, *(label for label in used if label not in self.classes))
        codes = np.array([classes.index(label) if label in classes else 0 for label in both.classes])
        return self.but(classes=classes, test=Points(both.test.xy, codes[both.test.codes]))

    def with_classes(self, count: int) -> Experiment:
        """With new, empty classes added until there are `count`."""
        return self.but(classes=_padded(self.classes, count))


def _padded(classes: tuple[Label, ...], count: int) -> tuple[Label, ...]:
    while len(classes) < count:
        if isinstance(classes[0], str):
            names = (f"class {number}" for number in range(len(classes) + 1, 100))
            classes = (*classes, next(name for name in names if name not in classes))
        else:
            classes = (*classes, float(np.floor(max(map(float, classes))) + 1))
    return classes


def _classes(labels: list[Labels]) -> tuple[Label, ...]:
    if len({each.dtype.kind == "f" for each in labels}) > 1:
        raise InputError("The training and test labels must both be numbers, or both be text.")
    classes = tuple(np.unique(np.concatenate(labels)).tolist()) if labels else ()
    if len(classes) > MAX_CLASSES:
        raise InputError(f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES}. Merge or drop some.")
    return Experiment.classes if set(classes) <= {-1.0, 1.0} else _padded(classes, 2)


def _planes(sets: list[Dataset], classes: tuple[Label, ...]) -> list[Points]:
    """A single feature lies along the x axis. Unlabelled points join the commonest class."""
    order = np.argsort(classes)
    codes = [None if each.y is None else order[np.searchsorted(classes, each.y, sorter=order)] for each in sets]
    usual = next((np.bincount(each).argmax() for each in codes if each is not None and len(each)), 1)
    return [
        Points(np.pad(each.X, ((0, 0), (0, 2 - each.X.shape[1]))), np.full(len(each), usual) if own is None else own)
        for each, own in zip(sets, codes, strict=True)
    ]
