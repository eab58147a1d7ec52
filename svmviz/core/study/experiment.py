"""Everything that decides the picture, as one frozen value. It is what undo restores and what a saved file holds."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.core.arrays import Floats, Ints, Labels, Mask
from svmviz.core.data.dataset import MAX_CLASSES, Dataset, Label, class_text
from svmviz.core.data.folds import held_out
from svmviz.core.errors import InputError
from svmviz.core.lazy import lazy
from svmviz.core.models.given import Given
from svmviz.core.study.design import Design
from svmviz.core.study.own_line import Line
from svmviz.core.study.pins import Pin
from svmviz.core.study.plane import Plane
from svmviz.core.study.points import Points
from svmviz.core.study.projection import Places, Projection, View, view_around
from svmviz.core.svm.settings import Settings, sigma_of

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
    "grid": "Grid, with snapping",
    "legend": "Legend",
}
DEFAULT_LAYERS = frozenset({"field", "margins", "support", "errors", "legend"})


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str = "Untitled"
    points: Points = field(default_factory=Points)
    classes: tuple[Label, ...] = (-1.0, 1.0)
    """The label of each class number. A class keeps its number, and so its colour, even while it has no points."""
    names: tuple[str, ...] = ("x₁", "x₂")
    """One for each coordinate."""
    label_name: str = "class"
    settings: Settings = field(default_factory=Settings)
    test: Points | None = None
    holdout: float = 0.0
    """The share of the points that is set aside for testing, where there is no separate test set."""
    projection: Projection = Projection()  # noqa: RUF009
    view: View | None = None
    layers: frozenset[str] = DEFAULT_LAYERS
    step: int | None = None
    """The position in the recorded run, or None for the live optimum."""
    pair: int = 0
    """Which pair of classes the recorded run separates, and the margin view shows."""
    picks: tuple[tuple[int, int, int], ...] = ()
    taken: Ints | None = None
    """The pairs with which a saved run began. Chosen afresh they could differ, since processors round differently."""
    given: Given | None = None
    """The steps of the user's own program, which are played in place of the rule's. They are not saved."""
    line: Line | None = None
    """The user's own boundary."""
    pins: tuple[Pin, ...] = ()
    design: Design = field(default_factory=Design)
    """The choices for its figures."""

    @staticmethod
    def of(data: Dataset, settings: Settings, name: str = "Untitled") -> Experiment:
        sets = [data] if data.test is None or not len(data.test) else [data, data.test]
        if settings.task == "regression":
            points = list(map(_with_targets, sets))
            classes, names, label_name = Experiment.classes, (*data.feature_names, data.label_name), "class"
        else:
            if settings.task == "unlabelled" and data.y is not None and len(np.unique(data.y)) > MAX_CLASSES:
                sets = [replace(each, y=None) for each in sets]  # They name no classes, and one-class needs none.
            classes = _classes([each.y for each in sets if each.y is not None])
            points, names, label_name = _coded(sets, classes), data.feature_names, data.label_name
        test = points[1] if len(points) == 2 else None
        return Experiment(name, points[0], classes, names, label_name, settings, test)

    def but(self, **changes: object) -> Experiment:
        return replace(self, **changes)  # type: ignore[arg-type]

    def live(self) -> Experiment:
        """Without its place in a run, which belonged to another problem."""
        return self.but(step=None, picks=(), taken=None, given=None)

    def as_designed(self) -> Experiment:
        """With the layers that its figures are to have."""
        return self.but(layers=self.design.layers_over(self.layers))

    def projected(self, **changes: object) -> Experiment:
        return self.but(projection=replace(self.projection, **changes))  # type: ignore[arg-type]

    def seen_as(self, other: Experiment) -> Experiment:
        """Under the other's name, layers and design and, where that fits these points, through its projection."""
        seen = self.but(name=other.name, layers=other.layers, design=other.design)
        if (self.names, self.regression, self.settings.scale) != (other.names, other.regression, other.settings.scale):
            return seen
        return seen.but(projection=other.projection, view=other.view)

    @property
    def regression(self) -> bool:
        return self.settings.task == "regression"

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The coordinates' names, but for a regression's target."""
        return self.names[:-1] if self.regression else self.names

    def dataset(self, points: Points | None = None) -> Dataset:
        """The points, or others like them, as the chosen type of SVM reads them."""
        points, task = self.points if points is None else points, self.settings.task
        if self.regression:
            X, y = points.coordinates[:, :-1], points.coordinates[:, -1]
            return Dataset(X, y, task, self.feature_names, self.names[-1])
        labelled = task == "classification" or points is self.test
        labels = np.array(self.classes)[points.codes] if labelled else None
        return Dataset(points.coordinates, labels, task, self.names, self.label_name)

    @property
    def codes(self) -> Ints:
        """Each point's class number, or 0 for all under a type that ignores the classes."""
        return self.points.codes if self.settings.task == "classification" else np.zeros_like(self.points.codes)

    @lazy
    def held_out(self) -> Mask:
        if self.test is not None or not self.holdout:
            return np.zeros(len(self.points), bool)
        return held_out(self.codes, self.holdout, self.settings.seed)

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
        return sigma_of(self.settings.default_gamma(self.dataset().X))

    @lazy
    def classes_trained(self) -> list[int]:
        """The numbers of the classes that have points, in the order of their labels, which is the model's."""
        codes = np.bincount(self.points.codes).nonzero()[0] if self.settings.task == "classification" else ()
        return sorted(map(int, codes), key=self.classes.__getitem__)

    @property
    def sliced(self) -> bool:
        """Whether there are coordinates that a plane must hold fixed."""
        return len(self.names) > 2

    @property
    def straight(self) -> bool:
        """Whether it asks for the best line between two classes in a plane, as the user's own line does."""
        linear = self.settings.svm == "c-svc" and self.settings.kernel_type.linear
        return linear and self.step is None and len(self.names) == len(self.classes_trained) == 2

    @property
    def line_in_sight(self) -> bool:
        """Under other settings, in a run and in other views, the user's line waits unseen."""
        in_plane = (self.projection.kind, self.projection.features) == ("slice", (0, 1))
        return self.line is not None and in_plane and self.straight

    @property
    def hides_optimum(self) -> bool:
        """Tracing the answer would be no game."""
        return self.line is not None and self.line_in_sight and not self.line.revealed

    @lazy
    def plane(self) -> Plane:
        """The plane in which points are drawn and edited, in every view but the margin view."""
        projection, last = self.projection, len(self.names) - 1
        if projection.kind == "pca" and projection.principal is not None:
            return projection.principal
        across, up = projection.features
        if self.regression:
            across, up = across if across < last else 0, last
        return Plane.of_columns(self.names, (across, up))

    @property
    def held(self) -> Floats:
        """A point in the slice."""
        if not self.sliced:
            return np.zeros(len(self.names))
        return self.points.medians if self.projection.held is None else np.array(self.projection.held)

    def in_slice(self, xy: Floats) -> Floats:
        """The coordinates of these places."""
        return self.plane.moved(self.held, xy)

    @lazy
    def places(self) -> Places:
        return Places(*(self.plane.places(each.coordinates) for each in (self.points, self.test_points)))

    @property
    def equal_axes(self) -> bool:
        """Equal scales make margins look perpendicular, which means nothing once the axes are scaled apart."""
        projection = self.projection
        comparable = projection.kind == "pca" or (projection.kind == "slice" and not self.settings.scale)
        return projection.equal and comparable and not self.regression

    def fitted_view(self) -> View:
        """All the points with some room around them. Regression gets more, to show predictions beyond the data."""
        xy = self.places.points if self.test is None else np.vstack(self.places)
        return view_around(xy, 0.2 if self.regression or len(xy) < 12 else 0.08)

    def class_name(self, code: int) -> str:
        return class_text(self.classes[code], self.classes)

    def with_test(self, data: Dataset) -> Experiment:
        """With `data`, which has the same features, as the test set."""
        training = self.dataset()
        if data.y is None and self.settings.task != "unlabelled":
            raise InputError("The test points have no labels, so there is nothing to score. Add a label column.")
        both = Experiment.of(replace(training, test=data), self.settings)
        assert both.test is not None
        if self.regression:
            return self.but(test=both.test)
        if isinstance(both.classes[0], str) != isinstance(self.classes[0], str):  # Words for unlabelled points.
            return self.but(points=both.points, classes=both.classes, test=both.test)
        # The classes keep their numbers, and those that only the test points have come after them.
        used = [both.classes[code] for code in np.unique(both.test.codes)]
        classes = (*self.classes, *(label for label in used if label not in self.classes))
        codes = np.array([classes.index(label) if label in classes else 0 for label in both.classes])
        return self.but(classes=classes, test=Points(both.test.coordinates, codes[both.test.codes]))

    def with_classes(self, count: int) -> Experiment:
        """With new, empty classes added until there are `count`."""
        return self.but(classes=_padded(self.classes, count))


def _with_targets(data: Dataset) -> Points:
    if data.y is None or data.y.dtype.kind != "f":
        raise InputError("Regression needs a number as each point's target. Choose another label or type.")
    return Points(np.column_stack([data.X, data.y]), np.ones(len(data), np.int64))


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


def _coded(sets: list[Dataset], classes: tuple[Label, ...]) -> list[Points]:
    """Unlabelled points join the commonest class."""
    order = np.argsort(classes)
    codes = [None if each.y is None else order[np.searchsorted(classes, each.y, sorter=order)] for each in sets]
    usual = next((np.bincount(each).argmax() for each in codes if each is not None and len(each)), 1)
    return [
        Points(each.X, np.full(len(each), usual) if own is None else own) for each, own in zip(sets, codes, strict=True)
    ]
