"""Choosing a projection: the first one of a new experiment, or one that is asked for by name."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from svmviz.core.errors import InputError
from svmviz.core.notation import listed
from svmviz.core.study.experiment import Experiment
from svmviz.core.study.plane import Plane, best_features, mixing
from svmviz.core.study.points import Points
from svmviz.core.study.projection import VIEWS, Kind
from svmviz.core.svm.settings import Settings
from svmviz.core.svm.suggestion import suggested

_EQUAL_SHAPES = (0.62, 3.0)  # Points this much wider than tall still fill about half of a canvas with equal axes.
_WORTH_NAMES = 0.04  # Components must mix the classes less by this much, to make up for axes without plain names.
_EXERCISE = 12  # So few points are read off the axes, and their geometry matters more than the room.


def first_look(experiment: Experiment) -> Experiment:
    """Many features start on the margin view. More than two classes need a slice to be seen all at once."""
    if not experiment.sliced:
        return looked_at(experiment, "slice")
    across, up, *_ = *best_features(experiment.dataset()), len(experiment.names) - 1  # Regression's target.
    experiment = experiment.projected(features=(across, up))
    if len(experiment.classes_trained) <= 2 or experiment.settings.precomputed:
        return looked_at(experiment, "margin")
    named, principal, codes = looked_at(experiment, "slice"), looked_at(experiment, "pca"), experiment.points.codes
    clearer = mixing(principal.places.points, codes) < mixing(named.places.points, codes) - _WORTH_NAMES
    return principal if clearer else named


def looked_at(experiment: Experiment, kind: Kind, axes: Sequence[int] = ()) -> Experiment:
    """In this kind of view, fitted afresh. `axes` are features or components from 0, and may be left as they are."""
    experiment, old = experiment.but(view=None).projected(kind=kind), experiment.projection
    if kind == "margin":
        return experiment
    if kind == "slice":
        experiment = experiment.projected(features=_completed(axes, old.features))
    else:
        components = _completed(axes, old.components)
        experiment = experiment.projected(components=components, principal=_principal(experiment, components))
    width, height = np.ptp(experiment.places.points, axis=0) if len(experiment.points) else (0, 0)
    fills = _EQUAL_SHAPES[0] * height <= width <= _EQUAL_SHAPES[1] * height
    exercise = len(experiment.points) <= _EXERCISE and max(width, height) <= 10 * (min(width, height) or np.inf)
    return experiment.projected(equal=bool(fills or exercise))


def looked_at_by_name(experiment: Experiment, view: str | None, axes: Sequence[str | int] | None) -> Experiment:
    """As `--view` and `--axes` ask. An axis is a feature's name, or a feature's or component's number from 1."""
    if view is None and not axes:
        return experiment
    if view is not None and str(view).lower() not in VIEWS:
        raise InputError(f"There is no view called {view!r}. Choose from {', '.join(VIEWS)}.")
    kind = VIEWS[view.lower()] if view else "slice"
    if axes and kind == "margin":
        raise InputError("The margin view has axes of its own. Leave out the axes, or choose the view slice or pca.")
    features = experiment.dataset().feature_names
    names = features if kind == "slice" else tuple(f"PC{k + 1}" for k in range(len(features)))
    numbers = [_axis_number(axis, names) for axis in axes or ()]
    if experiment.regression and len(numbers) > 1:
        raise InputError("A regression is drawn with its target upwards, so name one axis only.")
    if len(numbers) > 2 or len(set(numbers)) < len(numbers):
        raise InputError("Name two different axes, the horizontal one first.")
    return looked_at(experiment, kind, numbers)


def with_settings(experiment: Experiment, settings: Settings) -> Experiment:
    """Principal components depend on standardising, and on whether the last coordinate is a feature or the target."""
    changed = experiment.but(settings=settings)
    if (changed.regression, settings.scale) == (experiment.regression, experiment.settings.scale):
        return changed
    if experiment.projection.kind == "margin":
        return changed.but(view=None)
    if experiment.projection.kind == "pca":
        return looked_at(changed, "pca" if changed.sliced else "slice")
    return changed.but(view=None) if changed.plane.names != experiment.plane.names else changed


def flattened(experiment: Experiment) -> Experiment:
    """With only the two coordinates that its slice shows, to be trained on alone."""
    plane = experiment.plane

    def flat(points: Points) -> Points:
        return Points(plane.places(points.coordinates), points.codes)

    test = None if experiment.test is None else flat(experiment.test)
    planar = experiment.but(points=flat(experiment.points), test=test, names=plane.names, line=None, pins=())
    scale = suggested(planar.dataset(), experiment.settings.svm).scale
    settings = experiment.settings.but(gamma=None, scale=scale)  # The old σ suited distances in many more features.
    return first_look(planar.but(settings=settings, projection=Experiment.projection).live())


def _completed(axes: Sequence[int], old: tuple[int, int]) -> tuple[int, int]:
    """One new axis goes across. The old upright stays, unless it is that one."""
    if not axes:
        return old
    across, up, *_ = *axes, *(k for k in reversed(old) if k not in axes)
    return across, up


def _principal(experiment: Experiment, components: tuple[int, int]) -> Plane:
    """From the training points alone, in the units that the solver sees."""
    X = experiment.dataset().X[~experiment.held_out]
    if X.shape[1] < 2 or len(X) < 2:
        raise InputError("Principal components need at least two points and two features. Choose another view.")
    if experiment.settings.precomputed and X.shape[1] > len(experiment.points):
        X = X * (np.arange(X.shape[1]) > 0)  # In LIBSVM's layout a row starts with its number, which says nothing.
    numbers = components if max(components) < X.shape[1] else (0, 1)
    plane = Plane.of_components(X, numbers, standardised=experiment.settings.scale)
    return plane.against_target(experiment.names[-1]) if experiment.regression else plane


def _axis_number(axis: str | int, names: Sequence[str]) -> int:
    def plain(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold().replace(" ", "")

    if isinstance(axis, str) and axis in names:
        return names.index(axis)
    if isinstance(axis, str) and plain(axis) in (known := list(map(plain, names))):
        return known.index(plain(axis))
    if str(axis).strip().isdecimal() and 1 <= int(axis) <= len(names):
        return int(axis) - 1
    raise InputError(
        f"There is no axis “{axis}”. Give a number from 1 to {len(names)}, or one of: {listed(names, 12)}."
    )
